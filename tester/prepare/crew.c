#include "tester/prepare/crew.h"

#include "tester/prepare/progress.h"

typedef struct {
    Workshop *workshop;
    const char *title;
    unsigned count;
    CrewTask *task;
    void *data;

    GMutex lock; /* Held except while a task is done. */
    unsigned next_slot;
    unsigned started;
    unsigned done;
    unsigned failed_number;
    GError *failure;
} Crew;

static void *work(void *data)
{
    Crew *crew = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    Slot *slot = crew->workshop->slots->pdata[crew->next_slot++];
    while (!crew->failure && crew->started < crew->count) {
        unsigned number = crew->started++;
        progress_show(crew->title, crew->done, crew->count);
        g_mutex_unlock(&crew->lock);
        g_autoptr(GError) error = NULL;
        bool is_done = crew->task(slot, number, crew->data, &error);
        g_mutex_lock(&crew->lock);
        crew->done++;
        if (!is_done && (!crew->failure || number < crew->failed_number)) {
            g_clear_error(&crew->failure);
            crew->failure = g_steal_pointer(&error);
            crew->failed_number = number;
        }
    }
    return NULL;
}

bool crew_run(Workshop *workshop, const char *title, unsigned count, CrewTask *task, void *data,
              GError **error)
{
    Crew crew = {.workshop = workshop, .title = title, .count = count, .task = task, .data = data};
    g_mutex_init(&crew.lock);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(workshop->slots->len, count))
        g_ptr_array_add(threads, g_thread_new("slot", work, &crew));
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    g_mutex_clear(&crew.lock);
    progress_clear();
    if (crew.failure)
        g_propagate_error(error, crew.failure);
    return !crew.failure;
}
