#include "tester/node/stock.h"

#include "shared/base/error.h"
#include "shared/wire/convert.h"
#include "shared/problem/pending_steps.h"
#include "tester/prepare/proof.h"
#include "tester/trial.h"

/* So many chunks are on their way while one is hashed and written. */
#define CHUNKS_AHEAD 4

struct Stock {
    Workshop *workshop;
    Relay *relay;
    GMutex lock;
    GHashTable *problems; /* By version. */
};

typedef struct {
    Relay *relay;
    GQueue errands;
    int64_t asked_bytes;
} Transfer;

Stock *stock_new(Workshop *workshop, Relay *relay)
{
    Stock *stock = g_new(Stock, 1);
    *stock = (Stock){.workshop = workshop,
                     .relay = relay,
                     .problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)problem_free)};
    g_mutex_init(&stock->lock);
    return stock;
}

void stock_free(Stock *stock)
{
    g_hash_table_unref(stock->problems);
    g_mutex_clear(&stock->lock);
    g_free(stock);
}

static void ask_ahead(Transfer *transfer, const Asset *asset)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_FETCH);
    request->fetch->digest = arena_text(arena, asset->digest.hex);
    for (; transfer->errands.length < CHUNKS_AHEAD && transfer->asked_bytes < asset->size_bytes;
         transfer->asked_bytes += WIRE_CHUNK_BYTES) {
        request->fetch->offset_bytes = transfer->asked_bytes;
        g_queue_push_tail(&transfer->errands, relay_send(transfer->relay, request));
    }
}

static GBytes *next_chunk(const Asset *asset, int64_t offset_bytes, void *data, GError **error)
{
    Transfer *transfer = data;
    ask_ahead(transfer, asset);
    if (g_queue_is_empty(&transfer->errands))
        return g_bytes_new(NULL, 0);
    Wire__Reply *reply = relay_await(g_queue_pop_head(&transfer->errands), error);
    return reply ? g_bytes_new_with_free_func(reply->chunk.data, reply->chunk.len, wire_free, reply)
                 : NULL;
}

bool stock_file(Stock *stock, const Asset *asset, GError **error)
{
    g_autoptr(WorkshopKey) key = workshop_key_hold(stock->workshop, asset->digest.hex);
    Transfer transfer = {.relay = stock->relay};
    bool is_here = cache_obtain(stock->workshop->cache, asset, next_chunk, &transfer, error);
    while (!g_queue_is_empty(&transfer.errands))
        wire_free(relay_await(g_queue_pop_head(&transfer.errands), NULL));
    return is_here;
}

bool stock_files(Stock *stock, const GPtrArray *assets, GError **error)
{
    for (guint i = 0; i < assets->len; i++)
        if (!stock_file(stock, assets->pdata[i], error))
            return false;
    return true;
}

static Problem *fetch_problem(const Stock *stock, const char *version, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_PROBLEM);
    request->get_problem->version = arena_text(arena, version);
    g_autoptr(Wire__Reply) reply = relay_call(stock->relay, request, error);
    Problem *problem =
        reply ? problem_from_wire(reply->problem, stock->workshop->cache->files_dir) : NULL;
    if (reply && !problem)
        error_set(error, ERROR_UNAVAILABLE, "the broker sent a problem that makes no sense");
    return problem;
}

static Problem *stock_problem(Stock *stock, const char *version, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stock->lock);
    Problem *problem = g_hash_table_lookup(stock->problems, version);
    if (!problem && (problem = fetch_problem(stock, version, error)))
        g_hash_table_insert(stock->problems, g_strdup(version), problem);
    return problem;
}

static bool report_defect(const Stock *stock, const char *version, const char *defect,
                          GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REPORT);
    request->report->defective_version = arena_text(arena, version);
    request->report->fault = arena_text(arena, defect);
    g_autoptr(Wire__Reply) reply = relay_call(stock->relay, request, error);
    return reply != NULL;
}

const Problem *stock_proved_problem(Stock *stock, Slot *slot, const char *version, GError **error)
{
    Problem *problem = stock_problem(stock, version, error);
    g_autoptr(WorkshopKey) key = workshop_key_hold(stock->workshop, version);
    if (!problem || !problem->pending)
        return problem;
    g_autoptr(GPtrArray) assets = problem_proof_assets(problem);
    if (!stock_files(stock, assets, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!proof_run(slot, problem, &cause) && error_kind(cause) != ERROR_INPUT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (cause && !report_defect(stock, version, cause->message, error))
        return NULL;
    g_clear_pointer(&problem->pending, pending_free);
    return problem;
}

bool stock_up(Stock *stock, Slot *slot, const char *version, GError **error)
{
    const Problem *problem = stock_proved_problem(stock, slot, version, error);
    g_autoptr(GPtrArray) assets = problem ? problem_assets(problem) : NULL;
    if (!problem || !stock_files(stock, assets, error))
        return false;
    g_autoptr(Trial) trial = trial_prepare_tools(slot, problem, error);
    return trial != NULL;
}
