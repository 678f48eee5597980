/* A team's program: the job that runs it, and what its ending means. */
#pragma once

#include "tester/kinds/attempt.h"

/* A job with a solution's profile under these limits, and no streams. */
SandboxJob solution_job_within(const Limits *limits);

typedef struct {
    SandboxJob job;       /* The caller gives it standard input and output. */
    int64_t cpu_limit_ms; /* The job's own is a little higher, to tell a narrow miss. */
    GStrv command;
    SandboxFile *seed_files;
} SolutionRun;

SolutionRun solution_run_new(const TestAttempt *attempt);
void solution_run_clear(SolutionRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SolutionRun, solution_run_clear)

/* Sets the attempt's times and memory, and its verdict: AC if the program ended well. */
void solution_run_conclude(const SolutionRun *run, SandboxResult ending, TestAttempt *attempt);

/* AC only means that it exited with 0. */
Verdict solution_verdict(const SandboxResult *ending);
