#include "tester/judging/batch.h"

#include "tester/judging/trial.h"

#include <sys/eventfd.h>

typedef struct {
    const Problem *problem;
    const Program *program;
    Plan *plan;
    bool is_started;
    Trial *trial; /* Once it is compiled. */
} BatchTask;

struct Batch {
    SlotPool *pool;
    GPtrArray *tasks;
    GPtrArray *threads;
    GMutex lock; /* Held except while a slot works. */
    GCond progress;
    guint next_slot;
    bool is_stopping;
};

static void task_free(void *data)
{
    BatchTask *task = data;
    plan_free(task->plan);
    g_clear_pointer(&task->trial, trial_free);
    g_free(task);
}

static void prepare(Batch *batch, Slot *slot, BatchTask *task)
{
    task->is_started = true;
    g_mutex_unlock(&batch->lock);
    g_autoptr(GError) error = NULL;
    Trial *trial = trial_prepare(slot, task->problem, task->program, &error);
    g_mutex_lock(&batch->lock);
    task->trial = trial;
    if (trial)
        plan_record_compilation(task->plan, trial->solution->has_succeeded,
                                trial->solution->output);
    else
        plan_abandon(task->plan, error->message);
}

static void run_step(Batch *batch, Slot *slot, BatchTask *task, uint32_t step)
{
    Grading grading = plan_grading(task->plan, step);
    g_mutex_unlock(&batch->lock);
    g_autoptr(GError) error = NULL;
    TestResult *result = trial_run_step(task->trial, slot, step, grading, &error);
    g_mutex_lock(&batch->lock);
    if (result)
        plan_record(task->plan, result);
    else
        plan_abandon(task->plan, error->message);
}

/* A program of its own if one is left; else one to help with. */
static BatchTask *choose_task(const Batch *batch)
{
    BatchTask *to_help = NULL;
    for (guint i = 0; i < batch->tasks->len; i++) {
        BatchTask *task = batch->tasks->pdata[i];
        if (!task->is_started)
            return task;
        if (!to_help && task->trial && plan_open_count(task->plan) > 0)
            to_help = task;
    }
    return to_help;
}

static void *work(void *data)
{
    Batch *batch = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    Slot *slot = batch->pool->slots->pdata[batch->next_slot++];
    while (!batch->is_stopping) {
        BatchTask *task = choose_task(batch);
        if (!task) {
            g_cond_wait(&batch->progress, &batch->lock);
            continue;
        }
        if (!task->is_started)
            prepare(batch, slot, task);
        g_cond_broadcast(&batch->progress);
        for (uint32_t step; plan_take(task->plan, &step);)
            run_step(batch, slot, task, step);
        g_cond_broadcast(&batch->progress);
    }
    return NULL;
}

Batch *batch_new(SlotPool *pool)
{
    Batch *batch = g_new0(Batch, 1);
    batch->pool = pool;
    batch->tasks = g_ptr_array_new_with_free_func(task_free);
    batch->threads = g_ptr_array_new();
    g_mutex_init(&batch->lock);
    g_cond_init(&batch->progress);
    return batch;
}

void batch_free(Batch *batch)
{
    g_mutex_lock(&batch->lock);
    batch->is_stopping = true;
    g_cond_broadcast(&batch->progress);
    g_mutex_unlock(&batch->lock);
    slot_pool_stop(batch->pool);
    for (guint i = 0; i < batch->threads->len; i++)
        g_thread_join(batch->threads->pdata[i]);
    eventfd_read(batch->pool->stop_fd, &(eventfd_t){0});
    g_ptr_array_unref(batch->threads);
    g_ptr_array_unref(batch->tasks);
    g_cond_clear(&batch->progress);
    g_mutex_clear(&batch->lock);
    g_free(batch);
}

void batch_add(Batch *batch, const Problem *problem, const Program *program)
{
    BatchTask *task = g_new(BatchTask, 1);
    *task = (BatchTask){.problem = problem, .program = program, .plan = plan_new(problem)};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    g_ptr_array_add(batch->tasks, task);
    g_cond_broadcast(&batch->progress);
}

static gboolean is_task_of(const void *task, const void *program)
{
    return ((const BatchTask *)task)->program == program;
}

const Judging *batch_await(Batch *batch, const Program *program)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    while (batch->threads->len < batch->pool->slots->len)
        g_ptr_array_add(batch->threads, g_thread_new("slot", work, batch));
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(batch->tasks, program, is_task_of, &index))
        g_error("%s was never added to the batch", program->name);
    const BatchTask *task = batch->tasks->pdata[index];
    while (!plan_is_done(task->plan))
        g_cond_wait(&batch->progress, &batch->lock);
    return plan_judging(task->plan);
}
