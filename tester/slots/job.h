/* What the tester's kinds of job have in common: limits, captured streams, and how they ended. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"
#include "tester/slots/slot_pool.h"

/* For compilers and checkers. */
extern const SandboxLimits tool_limits;

/* For the problem's checkers, interactor, grader and runner. */
SandboxLimits job_checker_limits(const Problem *problem);

/* An array of Asset, as a job takes it. Caller frees the array alone. */
SandboxFile *job_files(const GPtrArray *assets);

/* Waits until slot_wait would not block, which gives true; or until the other descriptor can be
 * read, or the time is up. Each of those two may be -1. */
bool job_await(const Slot *slot, int other_fd, int timeout_ms, bool *out_is_other_ready);

bool job_has_succeeded(const SandboxResult *result); /* It exited with 0. */

bool job_was_killed(const SandboxResult *result); /* By a SIGKILL that the sandbox did not send. */

/* Runs a trivial job that writes a file. */
bool job_check_sandbox(Slot *slot, GError **error);

/* Makes the result's message say how a program of the jury's ended, and quote its standard error.
 */
void job_blame(const char *who, const SandboxJob *job, const SandboxResult *ending,
               TestResult *result);

/* Why the job did not exit with 0, as in "exited with status 3". Caller frees. */
char *job_describe_ending(const SandboxResult *result, const SandboxLimits *limits);

/* An empty file in memory, for a job to write to. -1 on failure. */
int capture_open(GError **error);

void capture_clear(int fd);

/* These copy all of a file, wherever its position is. The first sets errno when it gives false. */
bool capture_send(int fd, int to_fd);
bool capture_save(int fd, const char *path, GError **error);

Excerpt capture_excerpt(int fd, int64_t limit_bytes);

/* Defused, and with a note at the end if it was cut. Caller frees. */
char *capture_text(int fd, int64_t limit_bytes);

/* The end of it, defused. Caller frees. */
char *capture_tail(int fd, int64_t limit_bytes);

/* Whether the text is among the last few KiB. An empty text never is. */
bool capture_ends_with_mention(int fd, const char *text);
