/* What the tester's kinds of job have in common: limits, captured streams, and how they ended. */
#pragma once

#include "shared/problem/judging.h"
#include "tester/sandbox/sandbox.h"

/* For compilers and checkers. */
extern const SandboxLimits tool_limits;

/* Why the job did not exit with 0, as in "exited with status 3". Caller frees. */
char *job_describe_ending(const SandboxResult *result, const SandboxLimits *limits);

/* An empty file in memory, for a job to write to. -1 on failure. */
int capture_open(GError **error);

Excerpt capture_excerpt(int fd, int64_t limit_bytes);

/* Defused, and with a note at the end if it was cut. Caller frees. */
char *capture_text(int fd, int64_t limit_bytes);

/* Whether the text is among the last few KiB. An empty text never is. */
bool capture_ends_with_mention(int fd, const char *text);
