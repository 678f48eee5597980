/* One program on one problem, ready to run test by test. Every verdict that Agon gives is made
 * here: in a contest, by `agon judge` and by `agon verify`. */
#pragma once

#include "shared/problem/plan.h"
#include "tester/compile/build.h"

typedef struct {
    const Problem *problem;
    Program *submission;
    Build *solution;
    GHashTable *tools;  /* The Build of each of problem_programs. */
    bool is_rerun;      /* The jury asked for it, so a runner gets --debug. */
    bool keeps_streams; /* Of tests that pass too. */
    bool skips_checks;  /* A program that ends well passes, whatever it wrote. */
} Trial;

/* Compiles the program and the problem's own, whose files must be here. NULL is a fault of ours or
 * of the jury's; a compile error shows in `solution`. */
Trial *trial_prepare(Slot *slot, const Problem *problem, const Program *program, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* A trial with no submission: it builds the problem's own programs, which later trials then find in
 * the cache. One that does not compile is ERROR_INPUT. */
Trial *trial_prepare_tools(Slot *slot, const Problem *problem, GError **error);

/* What the problem's checker says of a file, as if a program had written it on the test's first
 * pass. NULL is a fault of this machine. */
TestResult *trial_check_output(const Trial *trial, Slot *slot, uint32_t test,
                               const char *output_path, GError **error);

/* Several slots may do steps of one trial at once. NULL is a fault of this machine. */
TestResult *trial_run_test(const Trial *trial, Slot *slot, uint32_t test, GError **error);
/* A step of a plan: a test, or else a question to the grader. */
TestResult *trial_run_step(const Trial *trial, Slot *slot, uint32_t step, Grading grading,
                           GError **error);

/* Runs a test that has no answer yet, and writes what its checker would be given. It is an error
 * if the run fails before that. */
bool trial_write_answer(const Trial *trial, Slot *slot, uint32_t test, int answer_fd,
                        GError **error);
