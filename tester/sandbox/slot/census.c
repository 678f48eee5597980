/* The slot adopts every orphan, so a job's processes are exactly the slot's descendants, and /proc
 * lists each thread's children. They keep changing while they are counted. */
#include "tester/sandbox/slot/census.h"

#include <fcntl.h>
#include <linux/kcmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/tree.h"

#define TEXT_BYTES 4096

static void add_process(Census *census, pid_t pid, pid_t parent_task)
{
    /* An orphan can be met under its parent and again under the thread that adopted it. */
    for (size_t i = 0; i < census->count; i++)
        if (census->processes[i].pid == pid)
            return;
    if (census->count == census->capacity) {
        census->capacity = 2 * census->capacity + 8;
        census->processes =
            reallocarray(census->processes, census->capacity, sizeof(CensusProcess));
        if (!census->processes)
            abort();
    }
    census->processes[census->count++] = (CensusProcess){.pid = pid, .parent_task = parent_task};
}

static void add_children(Census *census, pid_t task)
{
    FILE *list = fopen(path_format("/proc/%d/task/%d/children", task, task).text, "re");
    if (!list)
        return;
    for (char word[16]; fscanf(list, "%15s", word) == 1;)
        add_process(census, (pid_t)strtol(word, NULL, 10), task);
    fclose(list);
}

static bool add_thread_children(int folder, const char *name, const struct stat *status,
                                void *census)
{
    add_children(census, (pid_t)strtol(name, NULL, 10));
    return true;
}

typedef struct {
    pid_t task;
    char text[TEXT_BYTES];
} Status;

static bool read_live_status(Status *status, pid_t task)
{
    status->task = task;
    return proc_read(task, "status", status->text, sizeof status->text) &&
           strstr(status->text, "\nVmRSS:");
}

bool census_is_alive(pid_t task)
{
    Status status;
    return read_live_status(&status, task);
}

static bool skip_ended(int folder, const char *name, const struct stat *entry, void *status)
{
    return !read_live_status(status, (pid_t)strtol(name, NULL, 10));
}

static int64_t memory_kib(const Status *status)
{
    const char *text = status->text;
    int64_t pages_kib = proc_value(text, "\nVmRSS:") + proc_value(text, "\nVmSwap:") +
                        proc_value(text, "\nHugetlbPages:");
    /* Reading untouched memory takes page tables and nothing else. */
    return MAX(pages_kib, proc_value(text, "\nVmPTE:"));
}

/* Returns the number of threads. */
static int64_t count_process(Census *census, CensusProcess *process)
{
    /* A main thread that has ended shows no memory, though the others still hold it. */
    Status status;
    if (!read_live_status(&status, process->pid))
        tree_each(proc_open(process->pid, "task", O_RDONLY), skip_ended, &status);
    process->live_task = status.task;

    process->memory_kib = memory_kib(&status);
    census->memory.total_kib += process->memory_kib;
    census->memory.shared_kib += proc_value(status.text, "\nRssShmem:");
    return proc_value(status.text, "\nThreads:");
}

void census_take(Census *census, pid_t only, int64_t max_tasks)
{
    *census = (Census){.processes = census->processes, .capacity = census->capacity};
    if (only)
        add_process(census, only, 0);
    else
        add_children(census, getpid());
    for (size_t i = 0; i < census->count && census->tasks <= max_tasks; i++) {
        pid_t pid = census->processes[i].pid;
        int64_t threads = count_process(census, &census->processes[i]);
        census->tasks += threads;
        if (!only && threads > 1)
            tree_each(proc_open(pid, "task", O_RDONLY), add_thread_children, census);
        else if (!only)
            add_children(census, pid);
    }
}

void census_clear(Census *census)
{
    free(census->processes);
}

static CensusMemory read_share(const CensusProcess *process)
{
    char text[TEXT_BYTES];
    /* Between vfork and exec, a child's memory is its parent's. */
    if (syscall(SYS_kcmp, process->live_task, process->parent_task, KCMP_VM, 0, 0) == 0)
        return (CensusMemory){0};
    /* A program that may be executed but not read keeps this file to itself. */
    if (!proc_read(process->live_task, "smaps_rollup", text, sizeof text))
        return (CensusMemory){.total_kib = process->memory_kib};
    return (CensusMemory){.total_kib = proc_value(text, "\nPss:") + proc_value(text, "\nSwapPss:"),
                          .shared_kib = proc_value(text, "\nPss_Shmem:")};
}

/* The share of a process that ends meanwhile passes to those that are read after it. So a share
 * counts only as far as its process still holds that much when all have been read. */
CensusMemory census_proportional(Census *census)
{
    for (size_t i = 0; i < census->count; i++)
        census->processes[i].share = read_share(&census->processes[i]);
    CensusMemory memory = {0};
    for (size_t i = 0; i < census->count; i++) {
        const CensusProcess *process = &census->processes[i];
        Status status;
        read_live_status(&status, process->live_task);
        memory.total_kib += MIN(process->share.total_kib, memory_kib(&status));
        memory.shared_kib += process->share.shared_kib;
    }
    return memory;
}
