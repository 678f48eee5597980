/* The kernel counts how long each task has waited for a processor, but not for whom. A task may
 * have waited for the job's other tasks, or for the slot as it served them. So all their CPU time
 * during its life is taken off, and what remains was surely taken by others. A job that has the
 * processor to itself therefore earns nothing, whatever its threads do, and nor does one that
 * sleeps. Tasks can wait at the same time, so the sum is held to the time in which the job did not
 * run. */
#include "tester/sandbox/slot/delay.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/tree.h"

struct DelayTask {
    pid_t id;
    int64_t start_cpu_us; /* Of the job and the slot, at a time before it began. */
    int64_t run_us;
    int64_t counted_us;
    bool is_seen;
};

typedef struct {
    int64_t run_us;
    int64_t wait_us;
} Times;

static Times read_times(pid_t task)
{
    char text[80];
    proc_read(task, "schedstat", text, sizeof text);
    char *rest = text;
    Times times = {.run_us = strtoll(rest, &rest, 10) / 1000};
    times.wait_us = strtoll(rest, NULL, 10) / 1000;
    return times;
}

static bool is_runnable(pid_t task)
{
    char text[256];
    return proc_read(task, "status", text, sizeof text) && strstr(text, "\nState:\tR");
}

/* The position of the shared file is a counter that both slots can add to at once. */
static int64_t add_to_shared(const Delay *delay, int64_t us)
{
    return lseek(delay->shared_fd, us, SEEK_CUR) - delay->shared_start_us;
}

Delay delay_start(const SandboxJob *job)
{
    Delay delay = {.shared_fd = job->shares_delay ? job->delay_fd : -1,
                   .slot_start_cpu_us = proc_own_cpu_us()};
    if (job->shares_delay)
        delay.shared_start_us = add_to_shared(&delay, 0);
    return delay;
}

void delay_clear(Delay *delay)
{
    free(delay->tasks);
}

static int64_t joint_cpu_us(const Delay *delay)
{
    return delay->job_cpu_us + proc_own_cpu_us() - delay->slot_start_cpu_us;
}

static DelayTask *find_task(Delay *delay, pid_t id)
{
    for (size_t i = 0; i < delay->task_count; i++)
        if (delay->tasks[i].id == id)
            return &delay->tasks[i];
    delay->tasks = reallocarray(delay->tasks, delay->task_count + 1, sizeof(DelayTask));
    if (!delay->tasks)
        abort();
    delay->tasks[delay->task_count] = (DelayTask){.id = id, .start_cpu_us = delay->previous_cpu_us};
    return &delay->tasks[delay->task_count++];
}

static void count_task(Delay *delay, pid_t id)
{
    DelayTask *task = find_task(delay, id);
    Times times = read_times(id);
    int64_t rivals_us = MAX(joint_cpu_us(delay) - task->start_cpu_us - times.run_us, 0);
    int64_t new_us = MAX(times.wait_us - rivals_us - task->counted_us, 0);
    task->counted_us += new_us;
    delay->found_us += new_us;
    delay->is_growing |= times.run_us == task->run_us && is_runnable(id);
    task->run_us = times.run_us;
    task->is_seen = true;
}

static bool count_thread(int folder, const char *name, const struct stat *status, void *delay)
{
    count_task(delay, (pid_t)strtol(name, NULL, 10));
    return true;
}

static void forget_ended(Delay *delay)
{
    for (size_t i = delay->task_count; i-- > 0;) {
        if (delay->tasks[i].is_seen)
            delay->tasks[i].is_seen = false;
        else
            delay->tasks[i] = delay->tasks[--delay->task_count];
    }
}

void delay_note_wake(Delay *delay, bool was_job_waiting)
{
    if (!delay->has_begun)
        return;
    int64_t wait_us = read_times(PROC_SELF).wait_us;
    if (was_job_waiting)
        delay->found_us += MAX(wait_us - delay->slot_wait_us, 0);
    delay->slot_wait_us = wait_us;
}

void delay_note_end(Delay *delay, pid_t task, int64_t job_cpu_us)
{
    delay->job_cpu_us = job_cpu_us;
    count_task(delay, task);
}

void delay_look(Delay *delay, const Census *census, int64_t wall_us, int64_t job_cpu_us)
{
    delay->has_begun = true;
    delay->is_growing = false;
    delay->job_cpu_us = job_cpu_us;
    delay_note_wake(delay, false);
    for (size_t i = 0; census && i < census->count; i++)
        tree_each(proc_open(census->processes[i].pid, "task", O_RDONLY), count_thread, delay);
    forget_ended(delay);
    delay->previous_cpu_us = joint_cpu_us(delay);

    int64_t new_us = MIN(delay->found_us, MAX(wall_us - job_cpu_us - delay->own_us, 0));
    delay->found_us = 0;
    delay->own_us += new_us;
    delay->total_us =
        delay->shared_fd < 0 ? delay->own_us : MIN(add_to_shared(delay, new_us), wall_us);
}
