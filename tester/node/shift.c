#include "tester/node/shift.h"

#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/convert_language.h"
#include "tester/node/worker.h"
#include "tester/probe.h"
#include "tester/toolchain.h"

struct Shift {
    Relay *relay;
    Workshop *workshop;
    GBytes *packed_languages;
    GPtrArray *threads;
    gint next_slot;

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

static const Language *take_language(Shift *shift)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    const GPtrArray *languages = shift->workshop->languages;
    bool is_left = shift->next_language < languages->len && !relay_is_closed(shift->relay);
    return is_left ? languages->pdata[shift->next_language++] : NULL;
}

static void prove(Shift *shift, Slot *slot, const Language *language)
{
    g_autoptr(GError) error = NULL;
    const char *version =
        probe_language(slot, language, &error) ? toolchain_version(slot, language, &error) : NULL;
    if (relay_is_closed(shift->relay))
        return;
    if (error)
        print_log("%s is left to other testers: %s", language->name, error->message);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    Wire__Toolchain *toolchain = wire_new(shift->arena, toolchain);
    toolchain->language = arena_text(shift->arena, language->id);
    toolchain->version = arena_text(shift->arena, version);
    toolchain->fault = arena_text(shift->arena, error ? error->message : NULL);
    Wire__Offer *offer = shift->offer->offer;
    wire_append(shift->arena, offer, toolchains, toolchain);
    relay_post(shift->relay, shift->offer);
    if (offer->n_toolchains == shift->workshop->languages->len)
        print_log("ready to judge, with %u slot%s (%s)", offer->slots, text_plural(offer->slots),
                  offer->sandbox);
}

static void *work(void *data)
{
    Shift *shift = data;
    Slot *slot = shift->workshop->slots->pdata[g_atomic_int_add(&shift->next_slot, 1)];
    for (const Language *language; (language = take_language(shift));)
        prove(shift, slot, language);
    worker_run(slot, shift->relay);
    return NULL;
}

Shift *shift_start(Link *link, const Wire__Contest *contest, ShiftConfig config, GError **error)
{
    g_autoptr(GPtrArray) languages = languages_from_wire(contest);
    Workshop *workshop = workshop_open(languages, config.secret_path, config.slot_count, error);
    if (!workshop)
        return NULL;
    Shift *shift = g_new(Shift, 1);
    *shift = (Shift){
        .relay = relay_new(link),
        .workshop = workshop,
        .packed_languages = pack_languages(contest),
        .threads = g_ptr_array_new(),
        .arena = arena_new(),
    };
    g_mutex_init(&shift->lock);
    shift->offer = wire_request(shift->arena, WIRE__REQUEST__BODY_OFFER);
    shift->offer->offer->slots = config.slot_count;
    shift->offer->offer->sandbox = arena_text(shift->arena, describe_layers(workshop->layers));
    for (uint32_t i = 0; i < config.slot_count; i++)
        g_ptr_array_add(shift->threads, g_thread_new("slot", work, shift));
    return shift;
}

void shift_free(Shift *shift)
{
    relay_close(shift->relay);
    workshop_stop(shift->workshop);
    for (guint i = 0; i < shift->threads->len; i++)
        g_thread_join(shift->threads->pdata[i]);
    g_ptr_array_unref(shift->threads);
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

void shift_offer(Shift *shift)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->lock);
    relay_post(shift->relay, shift->offer);
}
