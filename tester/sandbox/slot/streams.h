/* A job's standard input, output and error. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/identity.h"
#include "tester/sandbox/slot/stderr_pipe.h"

typedef struct {
    int fds[3];   /* Loans. */
    int input_fd; /* The job's stdin_path, or -1. */
    StderrPipe errors;
} Streams;

bool streams_open(Streams *streams, const SandboxJob *job, const JobUser *identity, int null_fd,
                  SandboxError *error);
void streams_close(Streams *streams);
#define STREAMS_INIT ((Streams){.input_fd = -1, .errors = STDERR_PIPE_INIT})
#define AUTO_STREAMS __attribute__((cleanup(streams_close))) Streams

/* Whether the job's output or error is a file that has grown past the limit, given how much the
 * job has written in its folder. */
bool streams_are_too_long(const SandboxJob *job, int64_t folder_bytes);
