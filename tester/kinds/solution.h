/* A team's program: how it is built, the job that runs it, and what its ending means. */
#pragma once

#include "tester/kinds/attempt.h"

void solution_add_includes(const Problem *problem, Program *program);

/* Builds it together with the files that the problem adds. */
Build *solution_build(Slot *slot, const Problem *problem, const Program *submission,
                      GError **error);

/* A Build that no compiler made. Takes the remark. */
Build *solution_unbuilt(bool has_succeeded, char *remark);

/* A job with a solution's profile under these limits, and no streams. */
SandboxJob solution_job_within(const Limits *limits);

typedef struct {
    SandboxJob job;       /* The caller gives it standard input and output. */
    int64_t cpu_limit_ms; /* The job's own is a little higher, to tell a narrow miss. */
    GStrv command;
    SandboxFile *seed_files;
} SolutionRun;

SolutionRun solution_run_new(const Attempt *attempt);
void solution_run_clear(SolutionRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SolutionRun, solution_run_clear)

/* Sets the attempt's times and memory, and its verdict: AC if the program ended well. */
void solution_run_conclude(const SolutionRun *run, SandboxResult ending, Attempt *attempt);

/* AC only means that it exited with 0. */
Verdict solution_verdict(const SandboxResult *ending);
