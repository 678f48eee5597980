#include "tester/compile/precompiler.h"

#include "shared/base/units.h"
#include "tester/compile/build.h"

#include <sys/resource.h>

/* Each takes seconds and about 100 MB, and a team can invent any number of openings. */
#define MAX_OPENINGS 24
#define MIN_FREE_BYTES (4 * GIB)
/* Lists of single headers are quicker to compile, and seldom the same twice. */
#define SIGHTINGS_OF_A_LIST 3
#define NICENESS 10

struct Precompiler {
    GThreadPool *thread;
    GMutex lock;           /* Over the rest. */
    GHashTable *sightings; /* By language and directives. */
    guint taken_count;
};

typedef struct {
    const Language *language;
    Opening *opening;
} HeaderRequest;

/* A failure only leaves such sources to be compiled plainly. */
static void run_request(void *data, void *pool)
{
    g_autofree HeaderRequest *request = data;
    g_autoptr(Opening) opening = request->opening;
    setpriority(PRIO_PROCESS, gettid(), MAX(getpriority(PRIO_PROCESS, 0), NICENESS));
    g_autoptr(Slot) slot = slot_new(pool, -1);
    if (!cache_has_less_room_than(slot->pool->cache, MIN_FREE_BYTES))
        build_speed_up_of(slot, request->language, opening, NULL);
}

Precompiler *precompiler_new(SlotPool *pool)
{
    Precompiler *precompiler = g_new0(Precompiler, 1);
    precompiler->thread = g_thread_pool_new(run_request, pool, 1, true, NULL);
    precompiler->sightings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_mutex_init(&precompiler->lock);
    return precompiler;
}

void precompiler_free(Precompiler *precompiler)
{
    g_thread_pool_free(precompiler->thread, false, true);
    g_hash_table_unref(precompiler->sightings);
    g_mutex_clear(&precompiler->lock);
    g_free(precompiler);
}

void precompiler_note(Precompiler *precompiler, const Language *language, const Opening *opening)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&precompiler->lock);
    if (precompiler->taken_count == MAX_OPENINGS)
        return;
    g_autofree char *key = g_strconcat(language->id, "\n", opening->directives, NULL);
    guint *count = g_hash_table_lookup(precompiler->sightings, key);
    if (!count)
        g_hash_table_insert(precompiler->sightings, g_steal_pointer(&key),
                            count = g_new0(guint, 1));
    if (++*count != (opening->has_whole_library ? 1 : SIGHTINGS_OF_A_LIST))
        return;
    precompiler->taken_count++;
    HeaderRequest *request = g_new(HeaderRequest, 1);
    *request = (HeaderRequest){language, opening_find(opening->directives)};
    g_thread_pool_push(precompiler->thread, request, NULL);
}
