/* One try of one test, through all of its passes. */
#pragma once

#include "tester/check/checker_run.h"
#include "tester/judging/trial.h"

typedef struct {
    const Trial *trial;
    Slot *slot;
    const Test *test;
    CheckSubject subject;
    int64_t extra_wall_ms;

    TestResult *result; /* Its times and memory are the most of any pass. */
    int output_fd;      /* These two are empty when a pass begins. */
    int errors_fd;
    int64_t delay_ms; /* The part of a runner's calls that other programs took. */
    bool awaits_check;
    bool was_killed;        /* Perhaps by a machine out of memory, so it deserves a second try. */
    bool is_narrow_miss;    /* A TLE deserves a second try. */
    int64_t missed_wall_ms; /* The extra_wall_ms for that try. */

    CheckerRun *checker_run;      /* The latest of this pass, or NULL. */
    CheckerRun *last_checker_run; /* Of the pass before, whose files this one reads. */
} TestAttempt;

TestAttempt *attempt_new(const Trial *trial, Slot *slot, uint32_t test, GError **error);
void attempt_free(TestAttempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestAttempt, attempt_free)

const Build *attempt_tool(const TestAttempt *attempt, const Program *program);

/* Makes a regular file the output. */
bool attempt_read_output(TestAttempt *attempt, const char *path, GError **error);

/* Gives the verdict on the output: the validators', or else the built-in checker's. */
bool attempt_check_output(TestAttempt *attempt, GError **error);

bool attempt_begin_next_pass(TestAttempt *attempt); /* False if none was asked for. */
TestResult *attempt_take_result(TestAttempt *attempt);
