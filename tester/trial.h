/* One program on one problem, ready to run test by test. Every verdict that Agon gives is made
 * here: in a contest, by `agon judge` and by `agon verify`. */
#pragma once

#include "shared/problem/judging.h"
#include "tester/build.h"

typedef struct {
    const Problem *problem;
    Build *solution;
    GPtrArray *validators; /* Build */
} Trial;

/* Compiles the program and the problem's validators, whose files must be here. NULL is a fault of
 * ours or of the jury's; a compile error shows in `solution`. */
Trial *trial_prepare(Slot *slot, const Problem *problem, const Program *program, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Several slots may run tests of one trial at once. NULL is a fault of this machine. */
TestResult *trial_run_test(const Trial *trial, Slot *slot, uint32_t test, GError **error);
