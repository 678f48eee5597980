#include "broker/reload.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/units.h"

struct Reload {
    Premises *premises;
    GThread *thread; /* NULL unless a reading is under way, or has yet to be entered. */
    int64_t begun_mono_ms;
    gint has_ended;
    GError *error; /* The thread's until it has ended. */
    Edition *entered;
};

Reload *reload_new(Premises *premises)
{
    Reload *reload = g_new0(Reload, 1);
    reload->premises = premises;
    return reload;
}

static void *read_edition(void *data)
{
    Reload *reload = data;
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GError) error = NULL;
    Edition *edition = premises_read(reload->premises, findings, &error);
    g_autoptr(GString) mistakes = g_string_new(NULL);
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        if (finding->severity == SEVERITY_ERROR)
            g_string_append_printf(mistakes, "\n  %s", finding->message);
    }
    if (error)
        error_set(&reload->error, error_kind(error), "nothing has changed: %s%s", error->message,
                  mistakes->str);
    g_atomic_int_set(&reload->has_ended, true);
    return edition;
}

static Edition *finish_reading(Reload *reload, GError **error)
{
    Edition *edition = g_thread_join(g_steal_pointer(&reload->thread));
    if (!edition)
        g_propagate_error(error, g_steal_pointer(&reload->error));
    return edition;
}

static void discard_reading(Reload *reload)
{
    g_autoptr(Edition) unwanted = reload->thread ? finish_reading(reload, NULL) : NULL;
}

void reload_free(Reload *reload)
{
    discard_reading(reload);
    g_clear_pointer(&reload->entered, edition_free);
    g_free(reload);
}

bool reload_is_read(Reload *reload, int64_t since_mono_ms)
{
    if (reload->entered || (reload->thread && !g_atomic_int_get(&reload->has_ended)))
        return false;
    if (reload->thread && reload->begun_mono_ms >= since_mono_ms)
        return true;
    discard_reading(reload);
    reload->begun_mono_ms = now_mono_ms();
    reload->has_ended = false;
    reload->thread = g_thread_new("reload", read_edition, reload);
    return false;
}

static void describe_problem(GString *words, const Edition *old, const Edition *new, guint index)
{
    const Problem *problem = new->folder->problems->pdata[index];
    const char *version = g_array_index(new->problem_versions, Digest, index).hex;
    for (guint i = 0; i < old->folder->problems->len; i++) {
        if (!g_str_equal(((const Problem *)old->folder->problems->pdata[i])->id, problem->id))
            continue;
        if (!g_str_equal(g_array_index(old->problem_versions, Digest, i).hex, version))
            g_string_append_printf(
                words, "\nProblem %s has changed. Its verdicts stand until you rejudge problem:%s.",
                problem->label, problem->label);
        return;
    }
    g_string_append_printf(words, "\nProblem %s is new.", problem->label);
}

static char *describe_changes(const Edition *old, const Edition *new)
{
    const ContestFolder *folder = new->folder;
    GString *words = g_string_new(NULL);
    g_string_printf(words,
                    "Now serving %u problem%s to %u accounts (there were %u). Passwords are in "
                    "state/passwords.csv.",
                    folder->problems->len, text_plural(folder->problems->len),
                    folder->accounts->len, old->folder->accounts->len);
    for (guint i = 0; i < folder->problems->len; i++)
        describe_problem(words, old, new, i);
    return g_string_free(words, false);
}

char *reload_enter(Reload *reload, GError **error)
{
    g_autoptr(Edition) edition = finish_reading(reload, error);
    if (!edition || !premises_enter(reload->premises, edition, error))
        return NULL;
    supply_start_over(reload->premises->supply);
    reload->entered = g_steal_pointer(&edition);
    return describe_changes(reload->premises->edition, reload->entered);
}

Edition *reload_take_entered(Reload *reload)
{
    return g_steal_pointer(&reload->entered);
}
