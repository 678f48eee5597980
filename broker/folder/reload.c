#include "broker/folder/reload.h"

#include "shared/base/error.h"
#include "shared/base/units.h"

struct Reload {
    ContestFolder *contest_folder;
    GThread *thread; /* NULL unless it has yet to be joined. */
    gint has_ended;
    int64_t begun_mono_ms;

    /* The thread's until it has ended. It leaves a change or an error. */
    Config *unassessed;
    Change *change;
    GError *error;

    Config *entered;
};

Reload *reload_new(ContestFolder *contest_folder)
{
    Reload *reload = g_new0(Reload, 1);
    reload->contest_folder = contest_folder;
    return reload;
}

static void *read_and_assess(void *data)
{
    Reload *reload = data;
    Config *config = g_steal_pointer(&reload->unassessed);
    if (!config)
        config = contest_folder_read(reload->contest_folder, &reload->error);
    if (config)
        reload->change = change_assess(reload->contest_folder, config, &reload->error);
    g_atomic_int_set(&reload->has_ended, true);
    return NULL;
}

static void discard_reading(Reload *reload)
{
    g_clear_pointer(&reload->change, change_free);
    g_clear_error(&reload->error);
}

void reload_free(Reload *reload)
{
    g_clear_pointer(&reload->thread, g_thread_join);
    discard_reading(reload);
    g_clear_pointer(&reload->entered, config_free);
    g_free(reload);
}

bool reload_is_read(Reload *reload, const Ledger *ledger, int64_t since_mono_ms)
{
    if (reload->entered || (reload->thread && !g_atomic_int_get(&reload->has_ended)))
        return false;
    g_clear_pointer(&reload->thread, g_thread_join);
    bool is_fresh = (reload->change || reload->error) && reload->begun_mono_ms >= since_mono_ms;
    if (is_fresh && (reload->error || change_is_current(reload->change, ledger)))
        return true;
    if (is_fresh)
        reload->unassessed = g_steal_pointer(&reload->change->config);
    else
        reload->begun_mono_ms = now_mono_ms();
    discard_reading(reload);
    reload->has_ended = false;
    reload->thread = g_thread_new("reload", read_and_assess, reload);
    return false;
}

/* NULL, with the reason, if it may not be taken. */
static Change *take_change(Reload *reload, GError **error)
{
    g_autoptr(Change) change = g_steal_pointer(&reload->change);
    GError *cause = change ? g_steal_pointer(&change->refusal) : g_steal_pointer(&reload->error);
    if (!cause)
        return g_steal_pointer(&change);
    g_propagate_error(error, cause);
    return NULL;
}

static Wire__Preview *describe(const Change *change, Arena *arena)
{
    Wire__Preview *preview =
        change->preview ? arena_clone(arena, change->preview) : wire_new(arena, preview);
    const GString *lines = change->differences->len ? change->differences : change->kept_letters;
    preview->effect = g_strchomp(
        arena_text(arena, lines->len ? lines->str : "The files are as the broker has them."));
    return preview;
}

Wire__Preview *reload_preview(Reload *reload, Arena *arena, GError **error)
{
    g_autoptr(Change) change = take_change(reload, error);
    if (!change)
        g_prefix_error(error, "a reload would be refused: ");
    return change ? describe(change, arena) : NULL;
}

Wire__Preview *reload_enter(Reload *reload, Ledger *ledger, const Member *author, Arena *arena,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Change) change = take_change(reload, &cause);
    if (!change || !change_enter(change, ledger, author, &cause)) {
        change_refuse(reload->contest_folder, ledger, author, cause);
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "nothing has changed: ");
        return NULL;
    }
    g_clear_pointer(&reload->contest_folder->refusal, g_free);
    replication_start_over(reload->contest_folder->replication);
    reload->entered = g_steal_pointer(&change->config);
    return describe(change, arena);
}

Config *reload_take_entered(Reload *reload)
{
    return g_steal_pointer(&reload->entered);
}
