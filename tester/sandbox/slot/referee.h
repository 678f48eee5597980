/* Decides the system calls that the filter cannot decide alone. */
#pragma once

#include <linux/seccomp.h>

#include "tester/sandbox/slot/launch.h"

typedef enum {
    DECISION_ANSWER,        /* The call returns `value`, or fails if that is a negative errno. */
    DECISION_PROCEED,       /* The kernel carries it out. */
    DECISION_THREAD,        /* It would start a thread. */
    DECISION_SHARED_MEMORY, /* It would map `value` KiB. */
    DECISION_VIOLATION,
} DecisionKind;

typedef struct {
    DecisionKind kind;
    int64_t value;
    const char *call;
    uint64_t id;
} SyscallDecision;

/* Takes a waiting call. False if it was withdrawn, because a signal came first. */
bool referee_hear(const Child *child, const SlotProcess *slot, SyscallDecision *ruling);

/* Lets the caller go on. Not for a violation. */
void referee_answer(const Child *child, const SyscallDecision *ruling);
