/* The three folders of a job: work, program and input. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/identity.h"
#include "tester/sandbox/slot/proc.h"

typedef struct {
    int64_t bytes;
    int64_t exact_bytes; /* Not rounded up to pages. */
    int64_t files;
    int64_t largest_bytes; /* Of one file that the job wrote. */
} StageUsage;

typedef struct {
    bool is_mounted; /* Mounts in the jobs' root, or else plain folders under /tmp. */
    const JobUser *identity;
    char path[32]; /* As the slot sees them. */
    char work[48];
    const char *job_work; /* As the job sees it. */

    /* What the last job left in place. */
    Path program_dir;
    struct stat program_status;
    bool has_inputs;
    SandboxLimits limits;
    StageUsage seeded;

    /* What quota_check has found of the current job. */
    int64_t written_bytes;
    bool is_overfull;
    bool is_disk_full;
} Stage;

bool stage_open(Stage *stage, bool is_mounted, const JobUser *identity, SandboxError *error);
void stage_close(Stage *stage);

/* Leaves nothing of the job before but what this one shares with it. */
bool stage_set(Stage *stage, const SandboxJob *job, SandboxError *error);

/* Whether anything has been made in the work folder, or its mode changed. */
bool stage_is_touched(const Stage *stage);

/* Copies the work folder out, unless it was found overfull. No process of the job may be left. */
bool stage_collect(const Stage *stage, int folder, SandboxError *error);
