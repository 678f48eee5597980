#include "tester/node/shift.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/convert_language.h"
#include "tester/build.h"
#include "tester/node/worker.h"
#include "tester/probe.h"

#include <sys/resource.h>

/* A quarter of a core that a test wants too: little for the test's wall time to lose, and enough
 * for a slow compiler to end within its own. */
#define CHORE_NICENESS 5

struct Shift {
    Relay *relay;
    Workshop *workshop;
    Stock *stock;
    GAsyncQueue *orders; /* GStrv of the versions to stock up on; the shift itself ends it. */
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

static const Language *take_first_language(Shift *shift)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    const GPtrArray *languages = shift->workshop->languages;
    while (shift->next_language < languages->len) {
        const Language *language = languages->pdata[shift->next_language++];
        if (language->probe_turn == PROBE_FIRST)
            return language;
    }
    return NULL;
}

static char *probe_until_undisturbed(const Shift *shift, Slot *slot, const Language *language,
                                     GError **error)
{
    for (int tries = 1;; tries++) {
        uint32_t loss_count = slot->loss_count;
        char *version = probe_language(slot, language, error);
        if (!*error || slot->loss_count == loss_count || tries == MOST_SANDBOX_TRIES ||
            relay_is_closed(shift->relay))
            return version;
        g_free(version);
        g_clear_error(error);
    }
}

static void prove(Shift *shift, Slot *slot, const Language *language)
{
    if (relay_is_closed(shift->relay))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *version = probe_until_undisturbed(shift, slot, language, &error);
    if (relay_is_closed(shift->relay))
        return;
    if (error)
        print_log("%s is left to other testers: %s", language->name, error->message);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    Wire__Toolchain *toolchain = wire_new(shift->arena, toolchain);
    toolchain->language = arena_text(shift->arena, language->id);
    toolchain->version = arena_text(shift->arena, version);
    toolchain->fault = arena_text(shift->arena, error ? error->message : NULL);
    wire_append(shift->arena, shift->offer->offer, toolchains, toolchain);
    relay_post(shift->relay, shift->offer);
}

static void measure_speed(Shift *shift, Slot *slot)
{
    uint32_t speed = probe_speed(slot);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    shift->offer->offer->speed = speed;
    relay_post(shift->relay, shift->offer);
}

static void prepare_speed_up(Shift *shift, Slot *slot, const Language *language)
{
    g_autoptr(GError) error = NULL;
    if (toolchain_version(slot, language, NULL) && !build_speed_up(slot, language, &error) &&
        !relay_is_closed(shift->relay))
        print_log("%s compiles without its speed-up: %s", language->name, error->message);
}

static Slot *start_chores(Shift *shift)
{
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + CHORE_NICENESS);
    return slot_new(shift->workshop, -1);
}

static void set_stock_count(Shift *shift, uint32_t count)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    shift->offer->offer->problems_in_stock = count;
    relay_post(shift->relay, shift->offer);
}

/* What fails here is tried again, and reported, when a run needs it. */
static void *keep_stock(void *data)
{
    Shift *shift = data;
    g_autoptr(Slot) slot = start_chores(shift);
    for (void *order; (order = g_async_queue_pop(shift->orders)) != shift;) {
        g_auto(GStrv) versions = order;
        cache_trim_files(shift->workshop->cache);
        uint32_t count = 0;
        for (size_t i = 0; versions[i] && !relay_is_closed(shift->relay); i++) {
            count += stock_up(shift->stock, slot, versions[i], NULL);
            set_stock_count(shift, count);
        }
    }
    return NULL;
}

static void do_for_turn(Shift *shift, Slot *slot, ProbeTurn turn,
                        void (*chore)(Shift *, Slot *, const Language *))
{
    const GPtrArray *languages = shift->workshop->languages;
    for (guint i = 0; i < languages->len && !relay_is_closed(shift->relay); i++)
        if (((const Language *)languages->pdata[i])->probe_turn == turn)
            chore(shift, slot, languages->pdata[i]);
}

/* All that judging need not wait for. */
static void *do_chores(void *data)
{
    Shift *shift = data;
    g_autoptr(Slot) slot = start_chores(shift);
    measure_speed(shift, slot);
    do_for_turn(shift, slot, PROBE_LATER, prove);
    do_for_turn(shift, slot, PROBE_FIRST, prepare_speed_up);
    do_for_turn(shift, slot, PROBE_LAST, prove);
    do_for_turn(shift, slot, PROBE_LATER, prepare_speed_up);
    do_for_turn(shift, slot, PROBE_LAST, prepare_speed_up);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    shift->offer->offer->is_warm = true;
    relay_post(shift->relay, shift->offer);
    return NULL;
}

static void *work(void *data)
{
    Shift *shift = data;
    const GPtrArray *slots = shift->workshop->slots;
    Slot *slot = slots->pdata[g_atomic_int_add(&shift->next_slot, 1)];
    for (const Language *language; (language = take_first_language(shift));)
        prove(shift, slot, language);
    bool is_last = g_atomic_int_dec_and_test(&shift->proving_count);
    GThread *chores = is_last ? g_thread_new("chores", do_chores, shift) : NULL;
    if (is_last && !relay_is_closed(shift->relay))
        print_log("ready to judge, with %u slot%s (%s)", slots->len, text_plural(slots->len),
                  describe_layers(shift->workshop->layers));
    worker_run(slot, shift->relay, shift->stock);
    if (chores)
        g_thread_join(chores);
    return NULL;
}

Shift *shift_start(Link *link, const Wire__Contest *contest, ShiftConfig config, GError **error)
{
    g_autoptr(GPtrArray) languages = languages_from_wire(contest);
    Workshop *workshop = workshop_open(languages, config.secret_path, config.slot_count, error);
    if (!workshop)
        return NULL;
    if (config.secret_path && workshop->shows_sizes) {
        error_set(
            error, ERROR_UNAVAILABLE,
            "this machine cannot judge: runs could learn the sizes of the answers in %s; allow "
            "user namespaces, or let the sandbox write to /proc/PID/mem, or run the tester "
            "on a machine without that folder",
            config.secret_path);
        workshop_free(workshop);
        return NULL;
    }
    Shift *shift = g_new(Shift, 1);
    *shift = (Shift){
        .relay = relay_new(link),
        .workshop = workshop,
        .packed_languages = pack_languages(contest),
        .threads = g_ptr_array_new(),
        .proving_count = (gint)config.slot_count,
        .arena = arena_new(),
    };
    shift->stock = stock_new(workshop, shift->relay);
    shift->orders = g_async_queue_new();
    g_mutex_init(&shift->lock);
    shift->offer = wire_request(shift->arena, WIRE__REQUEST__BODY_OFFER);
    shift->offer->offer->slots = config.slot_count;
    shift->offer->offer->sandbox = arena_text(shift->arena, describe_layers(workshop->layers));
    for (uint32_t i = 0; i < config.slot_count; i++)
        g_ptr_array_add(shift->threads, g_thread_new("slot", work, shift));
    g_ptr_array_add(shift->threads, g_thread_new("stock", keep_stock, shift));
    return shift;
}

void shift_free(Shift *shift)
{
    relay_close(shift->relay);
    workshop_stop(shift->workshop);
    g_async_queue_push(shift->orders, shift);
    for (guint i = 0; i < shift->threads->len; i++)
        g_thread_join(shift->threads->pdata[i]);
    g_ptr_array_unref(shift->threads);
    g_async_queue_unref(shift->orders);
    stock_free(shift->stock);
    relay_free(shift->relay);
    workshop_free(shift->workshop);
    g_bytes_unref(shift->packed_languages);
    arena_free(shift->arena);
    g_mutex_clear(&shift->lock);
    g_free(shift);
}

bool shift_fits(const Shift *shift, const Wire__Contest *contest)
{
    g_autoptr(GBytes) packed = pack_languages(contest);
    return g_bytes_equal(packed, shift->packed_languages);
}

void shift_offer(Shift *shift, const Wire__Contest *contest)
{
    GStrv versions = NULL;
    wire_read_texts(&versions, contest->problem_versions, contest->n_problem_versions);
    g_async_queue_push(shift->orders, versions);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    relay_post(shift->relay, shift->offer);
}
