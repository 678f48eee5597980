/* Decides the system calls that the filter cannot decide alone. */
#pragma once

#include <linux/seccomp.h>

#include "tester/sandbox/slot/launch.h"

typedef enum {
    RULING_ANSWER,        /* The call returns `value`, or fails if that is a negative errno. */
    RULING_PROCEED,       /* The kernel carries it out. */
    RULING_THREAD,        /* It would start a thread. */
    RULING_SHARED_MEMORY, /* It would map `value` KiB. */
    RULING_VIOLATION,
} RulingKind;

typedef struct {
    RulingKind kind;
    int64_t value;
    const char *call;
    uint64_t id;
} Ruling;

/* Takes a waiting call. False if it was withdrawn, because a signal came first. */
bool referee_hear(const Child *child, const Slot *slot, Ruling *ruling);

/* Lets the caller go on. Not for a violation. */
void referee_answer(const Child *child, const Ruling *ruling);
