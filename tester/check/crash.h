/* A checker that crashes often exits with 1 or 2, which to testlib mean WA and PE. */
#pragma once

#include "tester/check/checker_run.h"

/* For the job: makes Python, Perl, Node and Go end with a status that is no verdict. */
extern const char *const crash_environment[];

/* What that needs in the job's work folder. It is written in the checker run's folder. */
Asset *crash_hook_write(const CheckerRun *checker_run, GError **error);

/* Whether a runtime that cannot be told so has printed its report of a crash. */
bool crash_is_reported(const CheckerRun *checker_run);
