/* A job's processes from birth to death, and the time that they have used and waited. */
#pragma once

#include <sys/types.h>

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/delay.h"

typedef struct {
    pid_t first;
    bool watches_stack;
    int news_fd;  /* Readable when a traced task has stopped or ended. -1 if none is traced. */
    void *living; /* The ids of the tasks whose time is not in ended_cpu_us, for tsearch. */

    Delay delay;
    int64_t ended_cpu_us;
    int64_t peak_kib;    /* Of the largest process that has ended. */
    int first_status;    /* Once it is buried. */
    bool has_overflowed; /* A stack with a limit of its own. */
} Family;

/* If so, its first process must call PTRACE_TRACEME before execve. */
bool family_is_traced(const SandboxJob *job);

/* Takes charge of a first process that has just called execve. Bury the family even if it fails. */
bool family_adopt(Family *family, const SandboxJob *job, pid_t first, SandboxError *error);

/* Attends to some of the tasks that have stopped or ended. True if there may be more. */
bool family_attend(Family *family);

int64_t family_cpu_us(const Family *family);

/* Kills every process and waits for it. Only the figures remain. */
void family_bury(Family *family);
