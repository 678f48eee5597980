#include "tester/node/tester_session.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/convert_language.h"
#include "tester/compile/build.h"
#include "tester/judging/probe.h"
#include "tester/node/worker.h"

#include <sys/resource.h>

/* A quarter of a core that a test wants too: little for the test's wall time to lose, and enough
 * for a slow compiler to end within its own. */
#define CHORE_NICENESS 5

struct TesterSession {
    Relay *relay;
    SlotPool *pool;
    Fetcher *fetcher;
    GAsyncQueue *orders; /* GStrv of the versions to prefetch; the session itself ends it. */
    GBytes *packed_languages;
    GPtrArray *threads;
    gint next_slot;
    gint proving_count; /* Of slots that do not judge yet. */

    GMutex lock; /* Over the rest. */
    Arena *arena;
    Wire__Request *offer;
    guint next_language;
};

static GBytes *pack_languages(const Wire__Contest *contest)
{
    Wire__Contest only_languages = WIRE__CONTEST__INIT;
    only_languages.languages = contest->languages;
    only_languages.n_languages = contest->n_languages;
    return wire_pack(&only_languages);
}

static const char *describe_layers(SandboxLayers layers)
{
    if (layers == SANDBOX_LAYERS_ALL)
        return "namespaces, Landlock, seccomp";
    return layers == SANDBOX_LAYER_NAMESPACES ? "namespaces, seccomp" : "Landlock, seccomp";
}

static const Language *take_first_language(TesterSession *session)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    const GPtrArray *languages = session->pool->languages;
    while (session->next_language < languages->len) {
        const Language *language = languages->pdata[session->next_language++];
        if (language->probe_turn == PROBE_FIRST)
            return language;
    }
    return NULL;
}

static char *probe_until_undisturbed(const TesterSession *session, Slot *slot,
                                     const Language *language, GError **error)
{
    for (int tries = 1;; tries++) {
        uint32_t loss_count = slot->loss_count;
        char *version = probe_language(slot, language, error);
        if (!*error || slot->loss_count == loss_count || tries == MAX_SANDBOX_TRIES ||
            relay_is_closed(session->relay))
            return version;
        g_free(version);
        g_clear_error(error);
    }
}

static void prove(TesterSession *session, Slot *slot, const Language *language)
{
    if (relay_is_closed(session->relay))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *version = probe_until_undisturbed(session, slot, language, &error);
    if (relay_is_closed(session->relay))
        return;
    if (error)
        print_log("%s is left to other testers: %s", language->name, error->message);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    Wire__Toolchain *toolchain = wire_new(session->arena, toolchain);
    toolchain->language = arena_text(session->arena, language->id);
    toolchain->version = arena_text(session->arena, version);
    toolchain->fault = arena_text(session->arena, error ? error->message : NULL);
    wire_append(session->arena, session->offer->offer, toolchains, toolchain);
    relay_post(session->relay, session->offer);
}

static void measure_speed(TesterSession *session, Slot *slot)
{
    uint32_t speed = probe_speed(slot);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    session->offer->offer->speed = speed;
    relay_post(session->relay, session->offer);
}

static void prepare_speed_up(TesterSession *session, Slot *slot, const Language *language)
{
    g_autoptr(GError) error = NULL;
    if (toolchain_version(slot, language, NULL) && !build_speed_up(slot, language, &error) &&
        !relay_is_closed(session->relay))
        print_log("%s compiles without its speed-up: %s", language->name, error->message);
}

static Slot *start_chores(TesterSession *session)
{
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + CHORE_NICENESS);
    return slot_new(session->pool, -1);
}

static void set_stock_count(TesterSession *session, uint32_t count)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    session->offer->offer->problems_in_stock = count;
    relay_post(session->relay, session->offer);
}

/* What fails here is tried again, and reported, when a run needs it. */
static void *prefetch_problems(void *data)
{
    TesterSession *session = data;
    g_autoptr(Slot) slot = start_chores(session);
    for (void *order; (order = g_async_queue_pop(session->orders)) != session;) {
        g_auto(GStrv) versions = order;
        cache_trim_files(session->pool->cache);
        uint32_t count = 0;
        for (size_t i = 0; versions[i] && !relay_is_closed(session->relay); i++) {
            count += fetcher_prefetch(session->fetcher, slot, versions[i], NULL);
            set_stock_count(session, count);
        }
    }
    return NULL;
}

static void do_for_turn(TesterSession *session, Slot *slot, ProbeTurn turn,
                        void (*chore)(TesterSession *, Slot *, const Language *))
{
    const GPtrArray *languages = session->pool->languages;
    for (guint i = 0; i < languages->len && !relay_is_closed(session->relay); i++)
        if (((const Language *)languages->pdata[i])->probe_turn == turn)
            chore(session, slot, languages->pdata[i]);
}

/* All that judging need not wait for. */
static void *do_chores(void *data)
{
    TesterSession *session = data;
    g_autoptr(Slot) slot = start_chores(session);
    measure_speed(session, slot);
    do_for_turn(session, slot, PROBE_LATER, prove);
    do_for_turn(session, slot, PROBE_FIRST, prepare_speed_up);
    do_for_turn(session, slot, PROBE_LAST, prove);
    do_for_turn(session, slot, PROBE_LATER, prepare_speed_up);
    do_for_turn(session, slot, PROBE_LAST, prepare_speed_up);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    session->offer->offer->is_warm = true;
    relay_post(session->relay, session->offer);
    return NULL;
}

static void *work(void *data)
{
    TesterSession *session = data;
    const GPtrArray *slots = session->pool->slots;
    Slot *slot = slots->pdata[g_atomic_int_add(&session->next_slot, 1)];
    for (const Language *language; (language = take_first_language(session));)
        prove(session, slot, language);
    bool is_last = g_atomic_int_dec_and_test(&session->proving_count);
    GThread *chores = is_last ? g_thread_new("chores", do_chores, session) : NULL;
    if (is_last && !relay_is_closed(session->relay))
        print_log("ready to judge, with %u slot%s (%s)", slots->len, text_plural(slots->len),
                  describe_layers(session->pool->layers));
    worker_run(slot, session->relay, session->fetcher);
    if (chores)
        g_thread_join(chores);
    return NULL;
}

TesterSession *tester_session_start(Link *link, const Wire__Contest *contest,
                                    TesterSessionConfig config, GError **error)
{
    g_autoptr(GPtrArray) languages = languages_from_wire(contest);
    SlotPool *pool = slot_pool_open(languages, config.secret_path, config.slot_count, error);
    if (!pool)
        return NULL;
    if (config.secret_path && pool->shows_sizes) {
        error_set(
            error, ERROR_UNAVAILABLE,
            "this machine cannot judge: runs could learn the sizes of the answers in %s; allow "
            "user namespaces, or let the sandbox write to /proc/PID/mem, or run the tester "
            "on a machine without that folder",
            config.secret_path);
        slot_pool_free(pool);
        return NULL;
    }
    TesterSession *session = g_new(TesterSession, 1);
    *session = (TesterSession){
        .relay = relay_new(link),
        .pool = pool,
        .packed_languages = pack_languages(contest),
        .threads = g_ptr_array_new(),
        .proving_count = (gint)config.slot_count,
        .arena = arena_new(),
    };
    session->fetcher = fetcher_new(pool, session->relay);
    session->orders = g_async_queue_new();
    g_mutex_init(&session->lock);
    session->offer = wire_request(session->arena, WIRE__REQUEST__BODY_OFFER);
    session->offer->offer->slots = config.slot_count;
    session->offer->offer->sandbox = arena_text(session->arena, describe_layers(pool->layers));
    for (uint32_t i = 0; i < config.slot_count; i++)
        g_ptr_array_add(session->threads, g_thread_new("slot", work, session));
    g_ptr_array_add(session->threads, g_thread_new("prefetch", prefetch_problems, session));
    return session;
}

void tester_session_free(TesterSession *session)
{
    relay_close(session->relay);
    slot_pool_stop(session->pool);
    g_async_queue_push(session->orders, session);
    for (guint i = 0; i < session->threads->len; i++)
        g_thread_join(session->threads->pdata[i]);
    g_ptr_array_unref(session->threads);
    g_async_queue_unref(session->orders);
    fetcher_free(session->fetcher);
    relay_free(session->relay);
    slot_pool_free(session->pool);
    g_bytes_unref(session->packed_languages);
    arena_free(session->arena);
    g_mutex_clear(&session->lock);
    g_free(session);
}

bool tester_session_fits(const TesterSession *session, const Wire__Contest *contest)
{
    g_autoptr(GBytes) packed = pack_languages(contest);
    return g_bytes_equal(packed, session->packed_languages);
}

void tester_session_offer(TesterSession *session, const Wire__Contest *contest)
{
    GStrv versions = NULL;
    wire_read_texts(&versions, contest->problem_versions, contest->n_problem_versions);
    g_async_queue_push(session->orders, versions);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    relay_post(session->relay, session->offer);
}
