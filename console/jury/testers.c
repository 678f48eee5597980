/* The tester machines: what each is doing, and what to do about one that is not. */
#include "console/jury/jury.h"

#include "console/jury/rulings.h"

#define LABEL_COLUMNS 11

static size_t tester_count(const Model *model)
{
    return model->health ? model->health->n_testers : 0;
}

ItemId tester_id(const Wire__Tester *tester)
{
    return g_quark_from_string(tester->login);
}

const Wire__Tester *testers_find(const Model *model, ItemId id)
{
    for (size_t i = 0; i < tester_count(model); i++)
        if (tester_id(model->health->testers[i]) == id)
            return model->health->testers[i];
    return NULL;
}

unsigned testers_count_online(const Model *model)
{
    unsigned count = 0;
    for (size_t i = 0; i < tester_count(model); i++)
        count += model->health->testers[i]->is_online;
    return count;
}

/* An account that no machine has used is not a fault, nor is one that the jury has put to rest. */
static bool is_silent(const Wire__Tester *tester)
{
    return !tester->is_online && tester->offer && !tester->is_drained;
}

static bool is_revoked(const Model *model, const char *login)
{
    const Wire__Account *account = g_hash_table_lookup(model->accounts, login);
    return account && account->is_disabled;
}

bool tester_needs_attention(const Model *model, const Wire__Tester *tester)
{
    if (is_revoked(model, tester->login))
        return false;
    return is_silent(tester) || (tester->is_online && tester->n_differences > 0);
}

/* With only its login, if no machine has joined under it. */
static Wire__Tester tester_of(const Model *model, ItemId id)
{
    if (testers_find(model, id))
        return *testers_find(model, id);
    const Wire__Account *account = g_hash_table_lookup(model->accounts, g_quark_to_string(id));
    Wire__Tester unseen = WIRE__TESTER__INIT;
    unseen.login = (char *)g_quark_to_string(id);
    unseen.is_drained = account && account->is_drained;
    return unseen;
}

static void fill(View *view)
{
    for (size_t i = 0; i < tester_count(view->model); i++)
        list_add(view->list, tester_id(view->model->health->testers[i]));
    g_autoptr(GPtrArray) accounts = accounts_in_order(view->model, ROLE_BIT(ROLE_TESTER));
    for (guint i = 0; i < accounts->len; i++) {
        const char *login = ((const Wire__Account *)accounts->pdata[i])->login;
        if (!testers_find(view->model, g_quark_from_string(login)) &&
            !g_str_equal(login, LOCAL_TESTER_LOGIN))
            list_add(view->list, g_quark_from_string(login));
    }
}

static Phrase state_of(const Model *model, const Wire__Tester *tester)
{
    if (is_revoked(model, tester->login))
        return (Phrase){TONE_PLAIN, "Revoked"};
    if (tester->is_drained)
        return tester->n_runs ? (Phrase){TONE_WAITING, "Draining"}
                              : (Phrase){TONE_PLAIN, "Drained"};
    if (tester->is_online && tester->n_differences > 0)
        return (Phrase){TONE_ODD, "Differs"};
    if (tester->is_online)
        return tester->n_runs ? (Phrase){TONE_GOOD, "Busy"} : (Phrase){TONE_GOOD, "Ready"};
    return is_silent(tester) ? (Phrase){TONE_ODD, "Silent"} : (Phrase){TONE_PLAIN, "Not seen"};
}

static void add_work(Grid *grid, const Model *model, const Wire__Tester *tester)
{
    g_autoptr(GString) work = g_string_new(NULL);
    for (size_t i = 0; i < tester->n_runs; i++)
        g_string_append_printf(work, "%s%u", i ? ", " : "Run ", tester->runs[i]);
    const Wire__Run *only = tester->n_runs == 1 ? model_run(model, tester->runs[0]) : NULL;
    if (only && only->stage != WIRE__STAGE__JUDGED)
        g_string_append_printf(work, " on %s: %s", only->problem, words_for_run(only).text);
    grid_add(grid, STYLE_PLAIN, "%s", work->str);
}

static void add_row(const void *model, ItemId id, Grid *grid)
{
    const Wire__Tester shown = tester_of(model, id);
    const Wire__Tester *tester = &shown;
    grid_add(grid, STYLE_PLAIN, "%s", tester->login);
    grid_add_phrase(grid, state_of(model, tester));
    add_work(grid, model, tester);
    grid_add(grid, STYLE_PLAIN, "%u", tester->offer ? tester->offer->slots : 0);
    grid_add(grid, STYLE_PLAIN, "%u", tester->judged_count);
    grid_add(grid, STYLE_PLAIN, "%.0u", tester->offer ? tester->offer->speed : 0); /* Omits a 0. */
}

static void write_fact(Page *page, const char *label, Style style, const char *text)
{
    if (!*text)
        return;
    page_label(page, STYLE_FAINT, label, LABEL_COLUMNS);
    page_write(page, style, "%s", text);
}

static void write_advice(Page *page, const Model *model, const Wire__Tester *tester)
{
    if (is_revoked(model, tester->login))
        page_write(page, STYLE_PLAIN, "It is shut out. An admin lets it in again with x.");
    else if (tester->is_drained)
        page_write(page, STYLE_PLAIN, "It gets no more work until you press d again.");
    else if (is_silent(tester))
        page_write(page, STYLE_WAITING,
                   "Silent since %s. Its runs went back to the queue; nothing was lost. Check that "
                   "machine's power and cable, then start `agon tester` there again.",
                   format_clock(MAX(tester->since_contest_ms, 0)).text);
    else if (!tester->is_online)
        page_write(page, STYLE_PLAIN,
                   "No machine is using this account. To add one, copy the connect file to it, run "
                   "`agon tester`, and log in as %s. See lan-setup.md.",
                   tester->login);
    page_gap(page);
}

static void write_tester(Page *page, const Model *model, const Wire__Tester *tester)
{
    write_advice(page, model, tester);
    for (size_t i = 0; i < tester->n_differences; i++)
        write_fact(page, i ? "" : "Differs", STYLE_WAITING, tester->differences[i]);
    write_fact(page, "Last fault", STYLE_BAD, tester->last_fault);
    write_fact(page, "Address", STYLE_PLAIN, tester->address);
    if (!tester->offer)
        return;
    write_fact(page, "Sandbox", STYLE_PLAIN, tester->offer->sandbox);
    if (tester->offer->speed) {
        page_label(page, STYLE_FAINT, "Speed", LABEL_COLUMNS);
        page_write(page, STYLE_PLAIN, "%u million steps a second, on one core",
                   tester->offer->speed);
    }
    page_label(page, STYLE_FAINT, "Problems", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%u of %zu ready%s", tester->offer->problems_in_stock,
               model->contest->n_problems,
               tester->offer->is_warm ? "" : " · still trying its languages");
    for (size_t i = 0; i < tester->offer->n_toolchains; i++) {
        const Wire__Toolchain *toolchain = tester->offer->toolchains[i];
        page_label(page, STYLE_FAINT, model_language_name(model, toolchain->language),
                   LABEL_COLUMNS);
        if (*toolchain->fault)
            page_write(page, STYLE_WAITING, "! %s", toolchain->fault);
        else
            page_write_cut(page, STYLE_PLAIN, "%s",
                           *toolchain->version ? toolchain->version : "ready");
    }
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"Tester", 8, .most_width = 12},
        {.title = "State", .width = 9},
        {"Doing", 12, .most_width = 40},
        {"Slots", .alignment = ALIGN_RIGHT},
        {"Judged", .alignment = ALIGN_RIGHT},
        {"Speed", .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    if (!view->list->selected) {
        view_draw_message(body, "No tester is online. See lan-setup.md.");
        return;
    }
    list_draw(view->list, area_take_top(&body, MIN(list_length(view->list) + 2, body.height / 2)),
              columns, add_row, view->model);
    const Wire__Tester tester = tester_of(view->model, view->list->selected);
    area_rule(&body, STYLE_PLAIN, "%s", tester.login);
    body = area_inset(body, 2);
    g_autoptr(Page) page = page_new(body.width);
    write_tester(page, view->model, &tester);
    page_draw_start(page, body, "Enter shows the rest.");
    view_note(view, "Testers online: %u of %zu.", testers_count_online(view->model),
              tester_count(view->model));
}

static void draw_in_full(View *view, Area body)
{
    const Wire__Tester tester = tester_of(view->model, view->item);
    area_rule(&body, STYLE_PLAIN, "%s", g_quark_to_string(view->item));
    body = area_inset(body, 2);
    Page *page = pager_rewrite(&view->pager, body.width);
    write_tester(page, view->model, &tester);
    pager_draw(&view->pager, body);
}

static void open_tester(View *view)
{
    static const ViewKind tester_view = {.title = "Tester", .draw = draw_in_full};
    view_open_selected(view, &tester_view, "tester");
}

static Badge warn_of_trouble(const App *app)
{
    bool has_trouble = testers_count_online(app->model) == 0;
    for (size_t i = 0; i < tester_count(app->model); i++)
        has_trouble |= tester_needs_attention(app->model, app->model->health->testers[i]);
    return has_trouble ? (Badge){"(!)"} : (Badge){""};
}

static bool is_selected_drained(const View *view)
{
    return view->list->selected && tester_of(view->model, view->list->selected).is_drained;
}

static bool is_selected_revoked(const View *view)
{
    return view->list->selected && is_revoked(view->model, g_quark_to_string(view->list->selected));
}

static void rule_on_selected(View *view, RulingKind kind)
{
    if (list_select(view->list, view->list->selected))
        ruling_open(view->app, kind, ruling_subject_in(view));
    else
        app_tell(view->app, TONE_PLAIN, "There is no tester here yet.");
}

static const char *label_for_drain(const View *view)
{
    return is_selected_drained(view) ? "Resume" : "Drain";
}

static void toggle_drain(View *view)
{
    rule_on_selected(view, is_selected_drained(view) ? RULING_UNDRAIN : RULING_DRAIN);
}

static const char *label_for_revoke(const View *view)
{
    if (view->app->me->role != ROLE_ADMIN)
        return NULL;
    return is_selected_revoked(view) ? "Let in" : "Revoke";
}

static void toggle_revoked(View *view)
{
    rule_on_selected(view, is_selected_revoked(view) ? RULING_ENABLE : RULING_DISABLE);
}

static void add_tester(View *view)
{
    account_open_new(view->app, ROLE_TESTER);
}

static const Binding keys[] = {
    {PRESS_ENTER, "Open", "See the tester on the whole screen", .act = open_tester},
    {'d', .label_now = label_for_drain, .act = toggle_drain,
     .help = "Let it finish and give it no more work; or resume"},
    {'x', .label_now = label_for_revoke, .act = toggle_revoked,
     .help = "For an admin: revoke its account, or let it in again"},
    {'+', .label_now = account_label_for_add, .act = add_tester,
     .help = "For an admin: add a tester's account"},
    {'P', .help = "For an admin: reset its password", .act = account_open_reset},
    {0},
};

const ViewKind testers_view = {
    .title = "Testers",
    .keys = keys,
    .fill = fill,
    .draw = draw,
    .badge = warn_of_trouble,
};
