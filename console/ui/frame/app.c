#include "console/ui/frame/app.h"

#include "console/ui/frame/login.h"
#include "console/ui/frame/memory.h"
#include "console/ui/frame/outbox.h"
#include "console/ui/frame/pending_request.h"
#include "shared/contest/account.h"

#include <string.h>

#define READING_MS (3 * MS_PER_S)

static void furnish(App *app, const Suite *suite)
{
    app->suite = suite;
    app->model = model_new();
    app->model->cuts_solve_times = true;
    app->read_answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    app->drafts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)field_free);
    app->tab = 0;
    for (int i = 0; i < MAX_TABS && suite->tabs[i]; i++)
        app->tops[i] = view_new(suite->tabs[i], app, NULL, 0);
}

static void close_top(App *app, int tab)
{
    View *view = app->tops[tab];
    app->tops[tab] = view->below;
    pending_requests_leave(view);
    view_free(view);
}

static void clear(App *app)
{
    for (int tab = 0; tab < MAX_TABS; tab++)
        while (app->tops[tab])
            close_top(app, tab);
    pending_requests_drop_drafts(app);
    memory_keep_notes(app);
    g_clear_pointer(&app->notes, g_key_file_unref);
    outbox_pause(app);
    g_clear_pointer(&app->spool, spool_free);
    app->reminded_left_ms = 0;
    g_hash_table_unref(app->drafts);
    g_hash_table_unref(app->read_answers);
    model_free(app->model);
    g_clear_pointer(&app->news, g_free);
}

App *app_new(AppHost host)
{
    App *app = g_new(App, 1);
    *app = (App){.host = host, .pending_requests = pending_requests_new()};
    furnish(app, &lobby_suite);
    return app;
}

void app_free(App *app)
{
    clear(app);
    g_ptr_array_unref(app->pending_requests);
    wire_free(app->me);
    g_free(app->trouble);
    g_free(app);
}

static void open_state_dir(App *app)
{
    memory_recall_notes(app);
    if (app->me->role != ROLE_TEAM)
        return;
    app->spool = spool_open(app->host.state_root, app->me);
    app->spool->user_data = app;
}

void app_admit(App *app, const Wire__Welcome *welcome, const Suite *suite)
{
    bool is_same = suite == app->suite && strcmp(welcome->contest_id, app->me->contest_id) == 0 &&
                   strcmp(welcome->login, app->me->login) == 0;
    if (!is_same)
        clear(app);
    Wire__Welcome *previous = app->me;
    app->me = wire_clone(welcome);
    wire_free(previous);
    if (!is_same) {
        furnish(app, suite);
        open_state_dir(app);
    }
    outbox_resume(app);
}

void app_take_update(App *app, Wire__Update *update)
{
    if (app->model->contest && app->suite->report)
        app->suite->report(app, update);
    model_apply(app->model, update, app->now_mono_ms);
}

void app_set_trouble(App *app, const char *trouble)
{
    g_free(app->trouble);
    app->trouble = g_strdup(trouble);
}

bool app_is_jury(const App *app)
{
    return role_is_jury(app->me->role);
}

bool app_is_loading(const App *app)
{
    return app->me && !app->model->contest;
}

int64_t app_contest_ms(const App *app)
{
    return model_contest_ms(app->model, app->now_mono_ms);
}

View *app_top(const App *app)
{
    return app->tops[app->tab];
}

View *app_open(App *app, const ViewKind *kind, ItemId item)
{
    app->tops[app->tab] = view_new(kind, app, app_top(app), item);
    return app_top(app);
}

static bool holds(const View *top, const View *view)
{
    while (top && top != view)
        top = top->below;
    return top != NULL;
}

void app_close(View *view)
{
    App *app = view->app;
    const View *below = view->below;
    int tab = 0;
    while (!holds(app->tops[tab], view))
        tab++;
    while (app->tops[tab] != below)
        close_top(app, tab);
}

View *app_visit(App *app, const ViewKind *tab, ItemId item)
{
    for (app->tab = 0; app->suite->tabs[app->tab] != tab;)
        app->tab++;
    while (app_top(app)->below)
        close_top(app, app->tab);
    View *view = app_top(app);
    field_set(view->filter, "");
    view_expire_list(view);
    view_refresh_list(view);
    if (!list_select(view->list, item))
        list_move(view->list, PRESS_HOME);
    return view;
}

void app_tell(App *app, Tone tone, const char *format, ...)
{
    g_autofree char *news = FORMATTED(format);
    g_free(app->news);
    app->news = words_as_sentence(news);
    app->news_tone = tone;
    app->news_mono_ms = app->now_mono_ms;
}

void app_age_news(App *app)
{
    /* Plain news answers a key, so it has been seen. The rest may have come in mid-keystroke. */
    if (app->news_tone == TONE_PLAIN || app->now_mono_ms - app->news_mono_ms >= READING_MS)
        g_clear_pointer(&app->news, g_free);
}

Field *app_draft(App *app, FieldKind kind, const char *name_format, ...)
{
    g_autofree char *name = FORMATTED(name_format);
    if (!g_hash_table_contains(app->drafts, name)) {
        Field *draft = field_new(kind);
        memory_recall_draft(app, name, draft);
        g_hash_table_insert(app->drafts, g_strdup(name), draft);
    }
    return g_hash_table_lookup(app->drafts, name);
}
