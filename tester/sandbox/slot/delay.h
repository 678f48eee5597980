/* The time for which other programs kept a job from running. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/census.h"

/* A job is looked at this often. One that ends sooner costs nothing to measure. */
#define DELAY_PERIOD_US 100000

typedef struct DelayTask DelayTask;

typedef struct {
    int64_t total_us; /* With that of the job's partner. */
    bool is_growing;  /* A task is waiting for a processor, and the kernel has yet to count that. */

    bool has_begun; /* With the first look. */
    DelayTask *tasks;
    size_t task_count;
    int64_t job_cpu_us;      /* As last told. */
    int64_t previous_cpu_us; /* At the last look. */
    int64_t slot_start_cpu_us;
    int64_t slot_wait_us;
    int64_t found_us; /* Since the last look. */
    int64_t own_us;   /* The part of total_us that this job has met. */
    int shared_fd;    /* Or -1. */
    int64_t shared_start_us;
} Delay;

Delay delay_start(const SandboxJob *job);
void delay_clear(Delay *delay);

/* For each time that the slot wakes. */
void delay_note_wake(Delay *delay, bool was_job_waiting);

/* For a task that has ended, before it is reaped, if has_begun. */
void delay_note_end(Delay *delay, pid_t task, int64_t job_cpu_us);

/* Brings total_us up to date. `census` is NULL once the job has ended. */
void delay_look(Delay *delay, const Census *census, int64_t wall_us, int64_t job_cpu_us);
