/* Runs the programs that make and check a package: generators, scripts, validators, converters. */
#pragma once

#include "tester/compile/build.h"

/* Tests may be far larger than anything that a compiler writes. */
#define LARGEST_TEST_BYTES (4 * GIB)

/* A job that writes to the descriptor, which may be -1, for the caller to complete. */
SandboxJob tool_job(int output_fd);

/* Unless the job exits with this status, the error says how `name` ended, and quotes its standard
 * error. That is ERROR_INPUT; a fault of this machine is not. */
bool tool_run(Slot *slot, const char *name, SandboxJob job, int status, GError **error);

/* Sets the error to the words of the compiler that failed, and returns false. */
bool tool_refuse_build(const Program *program, const Build *build, GError **error);

/* NULL, with the compiler's words, if it does not compile. */
Build *tool_build(Slot *slot, const Program *program, GError **error);

/* tool_run with the command of a built program. */
bool tool_run_build(Slot *slot, const char *name, const Build *build, char *const *arguments,
                    SandboxJob job, int status, GError **error);
