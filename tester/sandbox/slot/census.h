/* The processes of a running job, and what they use at one moment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    int64_t total_kib;
    int64_t shared_kib; /* The part that is shared memory or a mapped file of a tmpfs. */
} CensusMemory;

typedef struct {
    pid_t pid;
    pid_t live_task; /* One of its threads that has not ended, if there is any. */
    pid_t parent_task;
    int64_t memory_kib;
    CensusMemory share; /* Set by census_proportional. */
} CensusProcess;

typedef struct {
    CensusProcess *processes; /* Parents come before their children. */
    size_t count;
    size_t capacity;
    int64_t tasks;
    CensusMemory memory; /* A page that several processes share counts for each. */
} Census;

/* Counts one process, or all descendants of the slot if `only` is 0. Stops as soon as it has
 * found more than `max_tasks`. `census` starts as zeros. */
void census_take(Census *census, pid_t only, int64_t max_tasks);
void census_clear(Census *census);

bool census_is_alive(pid_t task); /* It has not begun to end. */

/* The memory with each page counted once. It takes time in proportion to that memory. */
CensusMemory census_proportional(Census *census);
