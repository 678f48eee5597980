#include "console/ui/frame/desk.h"

#include "console/ui/frame/errand.h"
#include "console/ui/frame/login.h"
#include "console/ui/frame/memory.h"
#include "console/ui/frame/outbox.h"
#include "shared/contest/account.h"

#include <string.h>

#define READING_MS (3 * MS_PER_S)

static void furnish(Desk *desk, const Suite *suite)
{
    desk->suite = suite;
    desk->model = model_new();
    desk->model->cuts_solve_times = true;
    desk->read_answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    desk->drafts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)field_free);
    desk->tab = 0;
    for (int i = 0; i < MOST_TABS && suite->tabs[i]; i++)
        desk->tops[i] = view_new(suite->tabs[i], desk, NULL, 0);
}

static void close_top(Desk *desk, int tab)
{
    View *view = desk->tops[tab];
    desk->tops[tab] = view->below;
    errands_leave(view);
    view_free(view);
}

static void clear(Desk *desk)
{
    for (int tab = 0; tab < MOST_TABS; tab++)
        while (desk->tops[tab])
            close_top(desk, tab);
    errands_drop_drafts(desk);
    memory_keep_notes(desk);
    g_clear_pointer(&desk->notes, g_key_file_unref);
    outbox_pause(desk);
    g_clear_pointer(&desk->spool, spool_free);
    desk->reminded_left_ms = 0;
    g_hash_table_unref(desk->drafts);
    g_hash_table_unref(desk->read_answers);
    model_free(desk->model);
    g_clear_pointer(&desk->news, g_free);
}

Desk *desk_new(DeskHost host)
{
    Desk *desk = g_new(Desk, 1);
    *desk = (Desk){.host = host, .errands = errands_new()};
    furnish(desk, &lobby_suite);
    return desk;
}

void desk_free(Desk *desk)
{
    clear(desk);
    g_ptr_array_unref(desk->errands);
    wire_free(desk->me);
    g_free(desk->trouble);
    g_free(desk);
}

static void open_locker(Desk *desk)
{
    memory_recall_notes(desk);
    if (desk->me->role != ROLE_TEAM)
        return;
    desk->spool = spool_open(desk->host.lockers, desk->me);
    desk->spool->user_data = desk;
}

void desk_admit(Desk *desk, const Wire__Welcome *welcome, const Suite *suite)
{
    bool is_same = suite == desk->suite && strcmp(welcome->contest_id, desk->me->contest_id) == 0 &&
                   strcmp(welcome->login, desk->me->login) == 0;
    if (!is_same)
        clear(desk);
    Wire__Welcome *previous = desk->me;
    desk->me = wire_clone(welcome);
    wire_free(previous);
    if (!is_same) {
        furnish(desk, suite);
        open_locker(desk);
    }
    outbox_resume(desk);
}

void desk_take_update(Desk *desk, Wire__Update *update)
{
    if (desk->model->contest && desk->suite->report)
        desk->suite->report(desk, update);
    model_apply(desk->model, update, desk->now_mono_ms);
}

void desk_set_trouble(Desk *desk, const char *trouble)
{
    g_free(desk->trouble);
    desk->trouble = g_strdup(trouble);
}

bool desk_is_jury(const Desk *desk)
{
    return role_is_jury(desk->me->role);
}

bool desk_is_loading(const Desk *desk)
{
    return desk->me && !desk->model->contest;
}

int64_t desk_contest_ms(const Desk *desk)
{
    return model_contest_ms(desk->model, desk->now_mono_ms);
}

View *desk_top(const Desk *desk)
{
    return desk->tops[desk->tab];
}

View *desk_open(Desk *desk, const ViewKind *kind, ItemId item)
{
    desk->tops[desk->tab] = view_new(kind, desk, desk_top(desk), item);
    return desk_top(desk);
}

static bool holds(const View *top, const View *view)
{
    while (top && top != view)
        top = top->below;
    return top != NULL;
}

void desk_close(View *view)
{
    Desk *desk = view->desk;
    const View *below = view->below;
    int tab = 0;
    while (!holds(desk->tops[tab], view))
        tab++;
    while (desk->tops[tab] != below)
        close_top(desk, tab);
}

View *desk_visit(Desk *desk, const ViewKind *tab, ItemId item)
{
    for (desk->tab = 0; desk->suite->tabs[desk->tab] != tab;)
        desk->tab++;
    while (desk_top(desk)->below)
        close_top(desk, desk->tab);
    View *view = desk_top(desk);
    field_set(view->filter, "");
    view_expire_list(view);
    view_refresh_list(view);
    if (!list_select(view->list, item))
        list_move(view->list, PRESS_HOME);
    return view;
}

void desk_tell(Desk *desk, Tone tone, const char *format, ...)
{
    g_autofree char *news = FORMATTED(format);
    g_free(desk->news);
    desk->news = words_as_sentence(news);
    desk->news_tone = tone;
    desk->news_mono_ms = desk->now_mono_ms;
}

void desk_age_news(Desk *desk)
{
    /* Plain news answers a key, so it has been seen. The rest may have come in mid-keystroke. */
    if (desk->news_tone == TONE_PLAIN || desk->now_mono_ms - desk->news_mono_ms >= READING_MS)
        g_clear_pointer(&desk->news, g_free);
}

Field *desk_draft(Desk *desk, FieldKind kind, const char *name_format, ...)
{
    g_autofree char *name = FORMATTED(name_format);
    if (!g_hash_table_contains(desk->drafts, name)) {
        Field *draft = field_new(kind);
        memory_recall_draft(desk, name, draft);
        g_hash_table_insert(desk->drafts, g_strdup(name), draft);
    }
    return g_hash_table_lookup(desk->drafts, name);
}
