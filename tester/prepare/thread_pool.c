#include "tester/prepare/thread_pool.h"

#include "tester/prepare/progress.h"

typedef struct {
    SlotPool *pool;
    const char *title;
    unsigned count;
    ThreadPoolTask *task;
    void *data;

    GMutex lock; /* Held except while a task is done. */
    unsigned next_slot;
    unsigned started;
    unsigned done;
    unsigned failed_number;
    GError *failure;
} ThreadPool;

static void *work(void *data)
{
    ThreadPool *thread_pool = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread_pool->lock);
    Slot *slot = thread_pool->pool->slots->pdata[thread_pool->next_slot++];
    while (!thread_pool->failure && thread_pool->started < thread_pool->count) {
        unsigned number = thread_pool->started++;
        progress_show(thread_pool->title, thread_pool->done, thread_pool->count);
        g_mutex_unlock(&thread_pool->lock);
        g_autoptr(GError) error = NULL;
        bool is_done = thread_pool->task(slot, number, thread_pool->data, &error);
        g_mutex_lock(&thread_pool->lock);
        thread_pool->done++;
        if (!is_done && (!thread_pool->failure || number < thread_pool->failed_number)) {
            g_clear_error(&thread_pool->failure);
            thread_pool->failure = g_steal_pointer(&error);
            thread_pool->failed_number = number;
        }
    }
    return NULL;
}

bool thread_pool_run(SlotPool *pool, const char *title, unsigned count, ThreadPoolTask *task,
                     void *data, GError **error)
{
    ThreadPool thread_pool = {
        .pool = pool, .title = title, .count = count, .task = task, .data = data};
    g_mutex_init(&thread_pool.lock);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(pool->slots->len, count))
        g_ptr_array_add(threads, g_thread_new("slot", work, &thread_pool));
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    g_mutex_clear(&thread_pool.lock);
    progress_clear();
    if (thread_pool.failure)
        g_propagate_error(error, thread_pool.failure);
    return !thread_pool.failure;
}
