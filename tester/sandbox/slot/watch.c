/* The slot sleeps until the job's first process ends, a call is referred, a traced task needs it,
 * the caller says stop or the next sample is due. Samples serve to end a job early. The figures in
 * the result are the kernel's own totals, taken as each process ends, so a job that passes a limit
 * between two samples is still found out. Only the joint memory of several processes rests on
 * samples alone. */
#include "tester/sandbox/slot/watch.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/census.h"
#include "tester/sandbox/slot/family.h"
#include "tester/sandbox/slot/quota.h"
#include "tester/sandbox/slot/referee.h"

#define SAMPLE_PERIOD_US 4000
/* The slot shares its processor with the job. It rests this many times as long as a sample took,
 * but not so long that a job could use slow samples to fill the machine's memory. */
#define REST_FACTOR 10
#define MAX_REST_US 50000
/* More busy tasks than this would leave the slot too little of the processor to watch them. */
#define CROWD_TASKS 48

/* While the job runs, this ending means that there is no reason to end it. */
#define NO_ENDING SANDBOX_EXITED

typedef struct {
    SlotProcess *slot;
    const SandboxJob *job;
    const Child *child;
    StderrPipe *errors;
    SandboxResult *result;
    Family family;
    Census census;
    int64_t tasks_at_most;
    int64_t shared_kib; /* All that the job has asked for. */
    int64_t next_sample_mono_us;
    int64_t next_look_wall_us; /* At the delay. */
    bool has_backlog;          /* Of tasks that wait for family_attend. */
    bool is_demoted;
} JobWatch;

static void note_memory(JobWatch *watch, int64_t kib)
{
    watch->result->memory_kib = MAX(watch->result->memory_kib, kib);
}

static void take_census(JobWatch *watch)
{
    pid_t only = watch->job->profile == SANDBOX_PROFILE_SOLUTION ? watch->child->pid : 0;
    if (!watch->is_demoted) {
        census_take(&watch->census, only, CROWD_TASKS);
        if (watch->census.tasks <= CROWD_TASKS)
            return;
        setpriority(PRIO_PGRP, watch->child->pid, PRIO_MAX - 1);
        watch->is_demoted = true;
    }
    census_take(&watch->census, only, watch->job->limits.tasks);
}

static int64_t charged_kib(const JobWatch *watch, CensusMemory memory)
{
    return memory.total_kib + MAX(watch->shared_kib - memory.shared_kib, 0);
}

/* The quick sum is too high if processes share pages. The slow one is taken when the quick one
 * would pass the limit, or would raise the peak by more than a sixteenth. */
static void sample_memory(JobWatch *watch)
{
    Census *census = &watch->census;
    int64_t quick_kib = charged_kib(watch, census->memory);
    int64_t peak_kib = watch->result->memory_kib;
    if (census->count == 1)
        note_memory(watch, quick_kib);
    else if (quick_kib > MIN(peak_kib + peak_kib / 16, watch->job->limits.memory_kib))
        note_memory(watch, charged_kib(watch, census_proportional(census)));
    for (size_t i = 0; i < census->count; i++)
        note_memory(watch, census->processes[i].memory_kib);
}

static SandboxEnding passed_wall_limit(JobWatch *watch, const Census *census)
{
    SandboxResult *result = watch->result;
    Delay *delay = &watch->family.delay;
    int64_t excess_us = result->wall_us - watch->job->limits.wall_ms * 1000;
    if (watch->job->max_delay_ms == 0)
        return excess_us > 0 ? SANDBOX_WALL_LIMIT : NO_ENDING;
    bool is_due = result->wall_us >= watch->next_look_wall_us || (!census && delay->has_begun);
    if (is_due || excess_us > delay->total_us) {
        delay_look(delay, census, result->wall_us, result->cpu_us);
        result->delay_us = delay->own_us;
        watch->next_look_wall_us = result->wall_us + DELAY_PERIOD_US;
    }
    if (excess_us > delay->total_us && !delay->is_growing)
        return SANDBOX_WALL_LIMIT;
    return census && excess_us > watch->job->max_delay_ms * 1000 ? SANDBOX_DELAYED : NO_ENDING;
}

/* `census` is NULL unless this is a sample. */
static SandboxEnding passed_limit(JobWatch *watch, const Census *census)
{
    const SandboxLimits *limits = &watch->job->limits;
    SandboxEnding by_files = quota_check(&watch->slot->stage, census);
    watch->result->cpu_us = family_cpu_us(&watch->family);
    note_memory(watch, watch->family.peak_kib);

    if (watch->result->memory_kib > limits->memory_kib)
        return SANDBOX_MEMORY_LIMIT;
    if (watch->family.has_overflowed)
        return SANDBOX_STACK_LIMIT;
    if (streams_are_too_long(watch->job, watch->slot->stage.written_bytes))
        return SANDBOX_OUTPUT_LIMIT;
    if (by_files != NO_ENDING)
        return by_files;
    if (watch->result->cpu_us > limits->cpu_ms * 1000)
        return SANDBOX_CPU_LIMIT;
    return passed_wall_limit(watch, census);
}

static SandboxEnding sample(JobWatch *watch)
{
    stderr_pipe_sample(watch->errors);
    int64_t before_us = proc_own_cpu_us();
    take_census(watch);
    if (watch->census.tasks > watch->job->limits.tasks)
        return SANDBOX_TASK_LIMIT;
    sample_memory(watch);
    SandboxEnding ending = passed_limit(watch, &watch->census);
    int64_t cost_us = proc_own_cpu_us() - before_us;
    int64_t rest_us = MIN(cost_us * REST_FACTOR, MAX_REST_US);
    watch->next_sample_mono_us = now_mono_us() + MAX(rest_us, SAMPLE_PERIOD_US);
    return ending;
}

/* Threads end unannounced, so they are counted afresh whenever there might be too many. */
static SandboxEnding admit_thread(JobWatch *watch)
{
    if (++watch->tasks_at_most <= watch->job->limits.tasks)
        return NO_ENDING;
    take_census(watch);
    watch->tasks_at_most = watch->census.tasks + 1;
    return watch->tasks_at_most > watch->job->limits.tasks ? SANDBOX_TASK_LIMIT : NO_ENDING;
}

static SandboxEnding admit_shared_memory(JobWatch *watch, int64_t kib)
{
    watch->shared_kib += kib;
    note_memory(watch, watch->shared_kib);
    return watch->shared_kib > watch->job->limits.memory_kib ? SANDBOX_MEMORY_LIMIT : NO_ENDING;
}

static SandboxEnding hear_call(JobWatch *watch)
{
    SyscallDecision ruling;
    if (!referee_hear(watch->child, watch->slot, &ruling))
        return NO_ENDING;
    if (ruling.kind == DECISION_VIOLATION) {
        snprintf(watch->result->forbidden_call, sizeof watch->result->forbidden_call, "%s",
                 ruling.call);
        return SANDBOX_VIOLATION;
    }
    SandboxEnding ending = NO_ENDING;
    if (ruling.kind == DECISION_THREAD)
        ending = admit_thread(watch);
    else if (ruling.kind == DECISION_SHARED_MEMORY)
        ending = admit_shared_memory(watch, ruling.value);
    if (ending == NO_ENDING)
        referee_answer(watch->child, &ruling);
    return ending;
}

static SandboxEnding attend(JobWatch *watch)
{
    watch->has_backlog = family_attend(&watch->family);
    return watch->family.has_overflowed ? passed_limit(watch, NULL) : NO_ENDING;
}

/* Sets the ending if the job has to be ended. */
static bool follow(JobWatch *watch, int stop_fd, int keeper_fd, SandboxError *error)
{
    enum { ENDED, REFERRED, TRACED, FLOODED, STOPPED, ORPHANED, EVENTS };
    struct pollfd events[EVENTS] = {[ENDED] = {watch->child->pid_fd, POLLIN, 0},
                                    [REFERRED] = {watch->child->referee_fd, POLLIN, 0},
                                    [TRACED] = {watch->family.news_fd, POLLIN, 0},
                                    [FLOODED] = {-1, POLLIN, 0},
                                    [STOPPED] = {stop_fd, POLLIN, 0},
                                    [ORPHANED] = {keeper_fd, POLLIN, 0}};
    SandboxResult *result = watch->result;
    while (result->ending == NO_ENDING) {
        int64_t due_in_us = watch->next_sample_mono_us - now_mono_us();
        int64_t rest_us = watch->has_backlog ? 0 : MAX(due_in_us, 0);
        events[FLOODED].fd = watch->errors->is_flooded ? watch->errors->read_fd : -1;
        if (ppoll(events, EVENTS, &(struct timespec){.tv_nsec = rest_us * 1000}, NULL) < 0)
            return sandbox_fail(error, "cannot wait for the job: %m");
        /* Whoever ended the keeper may have ended the job too, which is not the job's fault. */
        if (events[ORPHANED].revents)
            return sandbox_fail(error, "the sandbox was told to end");
        int64_t now_us = now_mono_us();
        result->wall_us = now_us - watch->child->start_mono_us;
        delay_note_wake(&watch->family.delay, events[ENDED].revents || events[REFERRED].revents ||
                                                  events[TRACED].revents ||
                                                  events[FLOODED].revents);
        if (events[ENDED].revents)
            break;
        if (events[FLOODED].revents)
            stderr_pipe_drain(watch->errors);
        if (events[STOPPED].revents)
            result->ending = SANDBOX_STOPPED;
        else if (now_us >= watch->next_sample_mono_us)
            result->ending = sample(watch);
        else if (events[TRACED].revents || watch->has_backlog)
            result->ending = attend(watch);
        else if (events[REFERRED].revents & POLLIN)
            result->ending = hear_call(watch);
        else if (events[REFERRED].revents)
            events[REFERRED].fd = -1; /* It hangs up a moment before the process has ended. */
    }
    return true;
}

static void conclude(JobWatch *watch)
{
    SandboxResult *result = watch->result;
    SandboxEnding by_limit = passed_limit(watch, NULL);
    if (by_limit != NO_ENDING && (result->ending == NO_ENDING || result->ending == SANDBOX_STOPPED))
        result->ending = by_limit;
    if (result->ending != NO_ENDING)
        return;
    int status = watch->family.first_status;
    if (WIFEXITED(status)) {
        result->exit_code = WEXITSTATUS(status);
    } else if (WTERMSIG(status) == SIGXFSZ) {
        result->ending = SANDBOX_OUTPUT_LIMIT;
    } else {
        result->ending = SANDBOX_SIGNALED;
        result->signal = WTERMSIG(status);
    }
}

bool watch_job(SlotProcess *slot, const SlotOrder *order, const Child *child, StderrPipe *errors,
               SandboxResult *result, SandboxError *error)
{
    *result = (SandboxResult){.ending = NO_ENDING};
    JobWatch watch = {.slot = slot,
                      .job = order->job,
                      .child = child,
                      .errors = errors,
                      .result = result,
                      .tasks_at_most = 1,
                      .next_look_wall_us = DELAY_PERIOD_US,
                      .next_sample_mono_us = child->start_mono_us + SAMPLE_PERIOD_US};
    bool is_followed = family_adopt(&watch.family, order->job, child->pid, error) &&
                       follow(&watch, order->stop_fd, slot->keeper_fd, error);
    if (result->ending != NO_ENDING)
        result->wall_us = now_mono_us() - child->start_mono_us;
    family_bury(&watch.family);
    stderr_pipe_finish(errors);
    conclude(&watch);
    delay_clear(&watch.family.delay);
    census_clear(&watch.census);
    return is_followed && quota_had_room(&slot->stage, error);
}
