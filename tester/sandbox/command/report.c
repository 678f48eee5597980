#include "tester/sandbox/command/report.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

typedef enum {
    JUDGER_SUCCESS,
    JUDGER_CPU_TIME_LIMIT_EXCEEDED,
    JUDGER_REAL_TIME_LIMIT_EXCEEDED,
    JUDGER_MEMORY_LIMIT_EXCEEDED,
    JUDGER_RUNTIME_ERROR,
    JUDGER_SYSTEM_ERROR,
} JudgerResult;

typedef struct {
    JudgerResult result;
    int signal;
} JudgerOutcome;

/* Judger has no result for some endings. Its callers tell them by the signal that it would show. */
static JudgerOutcome outcome_of(const SandboxResult *result)
{
    switch (result->ending) {
    case SANDBOX_EXITED:
        return (JudgerOutcome){result->exit_code == 0 ? JUDGER_SUCCESS : JUDGER_RUNTIME_ERROR, 0};
    case SANDBOX_SIGNALED:
        return (JudgerOutcome){JUDGER_RUNTIME_ERROR, result->signal};
    case SANDBOX_CPU_LIMIT:
        return (JudgerOutcome){JUDGER_CPU_TIME_LIMIT_EXCEEDED, SIGKILL};
    case SANDBOX_WALL_LIMIT:
        return (JudgerOutcome){JUDGER_REAL_TIME_LIMIT_EXCEEDED, SIGKILL};
    case SANDBOX_MEMORY_LIMIT:
        return (JudgerOutcome){JUDGER_MEMORY_LIMIT_EXCEEDED, SIGKILL};
    case SANDBOX_STACK_LIMIT:
        return (JudgerOutcome){JUDGER_RUNTIME_ERROR, SIGSEGV};
    case SANDBOX_OUTPUT_LIMIT:
    case SANDBOX_FOLDER_LIMIT:
        return (JudgerOutcome){JUDGER_RUNTIME_ERROR, SIGXFSZ};
    case SANDBOX_VIOLATION:
        return (JudgerOutcome){JUDGER_RUNTIME_ERROR, SIGSYS};
    case SANDBOX_TASK_LIMIT:
        return (JudgerOutcome){JUDGER_RUNTIME_ERROR, SIGKILL};
    case SANDBOX_STOPPED:
    case SANDBOX_DELAYED:
        break;
    }
    return (JudgerOutcome){JUDGER_SYSTEM_ERROR, SIGKILL};
}

static void print_json(const SandboxResult *result, JudgerOutcome outcome, JudgerError error)
{
    printf("{\n"
           "    \"cpu_time\": %" PRId64 ",\n"
           "    \"real_time\": %" PRId64 ",\n"
           "    \"memory\": %" PRId64 ",\n"
           "    \"signal\": %d,\n"
           "    \"exit_code\": %d,\n"
           "    \"error\": %d,\n"
           "    \"result\": %d\n"
           "}\n",
           result->cpu_us / 1000, result->wall_us / 1000, result->memory_kib * 1024, outcome.signal,
           result->exit_code, error, outcome.result);
}

void report_result(const SandboxResult *result)
{
    print_json(result, outcome_of(result), JUDGER_OK);
}

void report_error(JudgerError error)
{
    print_json(&(SandboxResult){0}, (JudgerOutcome){JUDGER_SYSTEM_ERROR, 0}, error);
}
