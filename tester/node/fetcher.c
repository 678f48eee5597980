#include "tester/node/fetcher.h"

#include "shared/base/error.h"
#include "shared/problem/pending_steps.h"
#include "shared/wire/convert.h"
#include "tester/judging/trial.h"
#include "tester/prepare/proof.h"

/* So many chunks are on their way while one is hashed and written. */
#define CHUNKS_AHEAD 4

struct Fetcher {
    SlotPool *pool;
    Relay *relay;
    GMutex lock;
    GHashTable *problems; /* By version. */
};

typedef struct {
    Relay *relay;
    GQueue relayed_requests;
    int64_t asked_bytes;
} FileFetch;

Fetcher *fetcher_new(SlotPool *pool, Relay *relay)
{
    Fetcher *fetcher = g_new(Fetcher, 1);
    *fetcher = (Fetcher){.pool = pool,
                         .relay = relay,
                         .problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                           (GDestroyNotify)problem_free)};
    g_mutex_init(&fetcher->lock);
    return fetcher;
}

void fetcher_free(Fetcher *fetcher)
{
    g_hash_table_unref(fetcher->problems);
    g_mutex_clear(&fetcher->lock);
    g_free(fetcher);
}

static void ask_ahead(FileFetch *transfer, const Asset *asset)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_FETCH);
    request->fetch->digest = arena_text(arena, asset->digest.hex);
    for (; transfer->relayed_requests.length < CHUNKS_AHEAD &&
           transfer->asked_bytes < asset->size_bytes;
         transfer->asked_bytes += WIRE_CHUNK_BYTES) {
        request->fetch->offset_bytes = transfer->asked_bytes;
        g_queue_push_tail(&transfer->relayed_requests, relay_send(transfer->relay, request));
    }
}

static GBytes *next_chunk(const Asset *asset, int64_t offset_bytes, void *data, GError **error)
{
    FileFetch *transfer = data;
    ask_ahead(transfer, asset);
    if (g_queue_is_empty(&transfer->relayed_requests))
        return g_bytes_new(NULL, 0);
    Wire__Reply *reply = relay_await(g_queue_pop_head(&transfer->relayed_requests), error);
    return reply ? g_bytes_new_with_free_func(reply->chunk.data, reply->chunk.len, wire_free, reply)
                 : NULL;
}

bool fetcher_get_file(Fetcher *fetcher, const Asset *asset, GError **error)
{
    g_autoptr(SlotPoolKey) key = slot_pool_key_hold(fetcher->pool, asset->digest.hex);
    FileFetch transfer = {.relay = fetcher->relay};
    bool is_here = cache_obtain(fetcher->pool->cache, asset, next_chunk, &transfer, error);
    while (!g_queue_is_empty(&transfer.relayed_requests))
        wire_free(relay_await(g_queue_pop_head(&transfer.relayed_requests), NULL));
    return is_here;
}

bool fetcher_get_files(Fetcher *fetcher, const GPtrArray *assets, GError **error)
{
    for (guint i = 0; i < assets->len; i++)
        if (!fetcher_get_file(fetcher, assets->pdata[i], error))
            return false;
    return true;
}

static Problem *fetch_problem(const Fetcher *fetcher, const char *version, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_PROBLEM);
    request->get_problem->version = arena_text(arena, version);
    g_autoptr(Wire__Reply) reply = relay_call(fetcher->relay, request, error);
    Problem *problem =
        reply ? problem_from_wire(reply->problem, fetcher->pool->cache->files_dir) : NULL;
    if (reply && !problem)
        error_set(error, ERROR_UNAVAILABLE, "the broker sent a problem that makes no sense");
    return problem;
}

static Problem *get_problem(Fetcher *fetcher, const char *version, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fetcher->lock);
    Problem *problem = g_hash_table_lookup(fetcher->problems, version);
    if (!problem && (problem = fetch_problem(fetcher, version, error)))
        g_hash_table_insert(fetcher->problems, g_strdup(version), problem);
    return problem;
}

static bool report_defect(const Fetcher *fetcher, const char *version, const char *defect,
                          GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REPORT);
    request->report->defective_version = arena_text(arena, version);
    request->report->fault = arena_text(arena, defect);
    g_autoptr(Wire__Reply) reply = relay_call(fetcher->relay, request, error);
    return reply != NULL;
}

const Problem *fetcher_get_proved_problem(Fetcher *fetcher, Slot *slot, const char *version,
                                          GError **error)
{
    Problem *problem = get_problem(fetcher, version, error);
    g_autoptr(SlotPoolKey) key = slot_pool_key_hold(fetcher->pool, version);
    if (!problem || !problem->pending)
        return problem;
    g_autoptr(GPtrArray) assets = problem_proof_assets(problem);
    if (!fetcher_get_files(fetcher, assets, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!proof_run(slot, problem, &cause) && error_kind(cause) != ERROR_INPUT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (cause && !report_defect(fetcher, version, cause->message, error))
        return NULL;
    g_clear_pointer(&problem->pending, pending_free);
    return problem;
}

bool fetcher_prefetch(Fetcher *fetcher, Slot *slot, const char *version, GError **error)
{
    const Problem *problem = fetcher_get_proved_problem(fetcher, slot, version, error);
    g_autoptr(GPtrArray) assets = problem ? problem_assets(problem) : NULL;
    if (!problem || !fetcher_get_files(fetcher, assets, error))
        return false;
    g_autoptr(Trial) trial = trial_prepare_tools(slot, problem, error);
    return trial != NULL;
}
