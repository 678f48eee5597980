/* Starting a job's first process. */
#pragma once

#include "tester/sandbox/slot/slot.h"
#include "tester/sandbox/slot/streams.h"

typedef struct {
    pid_t pid; /* Also the process group, which no process of the job can leave. */
    int pid_fd;
    int referee_fd;     /* Where the filter's referrals arrive. */
    int proc_fd;        /* Keeps alive the inode that a Landlock rule names, or is -1. */
    PathList own_paths; /* What it may read beside the toolchain, if the slot answers stat. */
    int64_t start_mono_us;
} Child;

/* Returns once the program has replaced the child, or has failed to. */
bool launch(Child *child, const SlotProcess *slot, const SandboxJob *job, const Streams *streams,
            SandboxError *error);

void child_close(Child *child);
#define CHILD_INIT ((Child){.pid_fd = -1, .referee_fd = -1, .proc_fd = -1})
#define AUTO_CHILD __attribute__((cleanup(child_close))) Child

int64_t now_mono_us(void);
