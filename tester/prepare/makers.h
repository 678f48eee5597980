/* How the result of each kind of pending step is made. */
#pragma once

#include "shared/problem/pending_steps.h"
#include "tester/slots/slot_pool.h"

typedef struct {
    const Problem *problem;
    const PendingStep *step;
    int fd; /* An empty file for the result. */
    /* Lasts while all steps of the kind are done, for what they have in common. */
    const char *scratch_dir;
} Order;

typedef bool Maker(Slot *slot, const Order *order, GError **error);

Maker make_input, make_answer; /* test_data.c */
Maker make_limits;             /* limits.c */
Maker make_proof;              /* proof.c */
Maker make_statement;          /* conversion.c */

/* This one needs every slot, so it is for the thread that owns the slot pool. */
Maker make_time_limit;
