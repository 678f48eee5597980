/* A tester's work with one list of languages: a thread for each slot, which proves the first
 * languages and then judges, one for the other languages and the compilers' speed-ups, and one that
 * stocks up on the problems. */
#pragma once

#include "shared/wire/link.h"

typedef struct {
    uint32_t slot_count;
    const char *secret_path; /* Or NULL. */
} ShiftConfig;

typedef struct Shift Shift;

Shift *shift_start(Link *link, const Wire__Contest *contest, ShiftConfig config, GError **error);
void shift_free(Shift *shift); /* Drops the work in hand; the broker gives it to another. */

bool shift_fits(const Shift *shift, const Wire__Contest *contest);

/* Tells a new session what this tester has proved so far, and stocks up on its problems. */
void shift_offer(Shift *shift, const Wire__Contest *contest);
