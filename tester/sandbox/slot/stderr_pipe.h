/* A standard error of any length, of which the start and the end are kept. */
#pragma once

#include "tester/sandbox/sandbox.h"

typedef struct {
    int read_fd; /* Both are -1 unless the job has SANDBOX_OUTPUT_CUT_ERRORS. */
    int write_fd;
    int file_fd; /* A loan. */
    int64_t head_bytes;
    int64_t total_bytes;
    int64_t sampled_bytes; /* The total at the last sample. */
    int capacity_bytes;    /* 0 until something is written. */
    bool is_flooded;       /* It would fill up if it were read only at samples. */
} StderrPipe;

#define STDERR_PIPE_INIT              \
    {                                 \
        .read_fd = -1, .write_fd = -1 \
    }

bool stderr_pipe_open(StderrPipe *errors, const SandboxJob *job);
void stderr_pipe_close(StderrPipe *errors);

void stderr_pipe_drain(StderrPipe *errors);
void stderr_pipe_sample(StderrPipe *errors); /* Drains it, and sets is_flooded. */
void stderr_pipe_finish(StderrPipe *errors); /* Once no process of the job is left. */
