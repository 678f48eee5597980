/* Judger's JSON, and its codes. */
#pragma once

#include "tester/sandbox/sandbox.h"

typedef enum {
    JUDGER_OK = 0,
    JUDGER_INVALID_CONFIG = -1,
    JUDGER_FORK_FAILED = -2,
    JUDGER_LOAD_SECCOMP_FAILED = -6,
    JUDGER_DUP2_FAILED = -8,
    JUDGER_EXECVE_FAILED = -10,
} JudgerError;

/* Both print to standard output. */
void report_result(const SandboxResult *result);
void report_error(JudgerError error);
