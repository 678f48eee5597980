/* The ways of calling a checker and of reading its answer, each in a file of its own. */
#pragma once

#include "tester/check/checker_run.h"

#define INPUT_ARGUMENT SANDBOX_INPUT_DIR "/input"
#define ANSWER_ARGUMENT SANDBOX_INPUT_DIR "/answer"
#define OUTPUT_ARGUMENT SANDBOX_INPUT_DIR "/output"
#define FEEDBACK_ARGUMENT "./"

/* Tests that share points differ by a millionth, so the exact share may be that much above one. */
#define SHARE_ROUNDING 1

/* Where a testlib interactor writes what the checker is to judge. */
#define INTERACTOR_OUTPUT "output"

typedef struct {
    const char *const *checker_arguments; /* Without OUTPUT_ARGUMENT, it reads standard input. */
    const char *const *interactor_arguments;
    const char *const *environment; /* Or NULL. */
    /* NULL, or adds to the checker run's own_files. */
    bool (*add_files)(CheckerRun *checker_run, GError **error);
    /* What it wrote for the jury. Caller frees. */
    char *(*read_message)(const CheckerRun *checker_run);
    /* Sets the verdict and the credit from how it exited, with the message already in place. The
     * error says how it broke the protocol, as in "left two scores"; with no error, false means
     * that the status is no verdict. */
    bool (*read_verdict)(CheckerRun *checker_run, int status, TestResult *result, GError **error);
} ProtocolOps;

/* Refuses points above the test's worth, if it has one: they would make up for other tests. */
bool checker_run_check_points(const CheckerRun *checker_run, Score points, const char *cure,
                              GError **error);

extern const ProtocolOps icpc_protocol, testlib_protocol, boca_protocol;
