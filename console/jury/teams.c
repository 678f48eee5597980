/* The teams by room and seat, and below them the other people's accounts. An item is the quark of a
 * login. */
#include "console/jury/jury.h"

#define LABEL_COLUMNS 11
#define PANE_ROWS 5

static const Wire__Account *account_of(const Model *model, ItemId id)
{
    return id ? g_hash_table_lookup(model->accounts, g_quark_to_string(id)) : NULL;
}

static bool has_moved(const Wire__Account *account)
{
    return account->role == ROLE_TEAM && account->n_addresses > 1;
}

static void fill(View *view)
{
    g_autoptr(GPtrArray) accounts = accounts_in_order(view->model, ROLES_BUT_TESTERS);
    for (guint i = 0; i < accounts->len; i++) {
        const Wire__Account *account = accounts->pdata[i];
        const char *const texts[] = {account->login,
                                     account->name,
                                     account->room,
                                     account->seat,
                                     presence_name(account->presence),
                                     account_role_name(account),
                                     account->is_disabled ? "disabled" : ""};
        if (view_filter_finds(view, texts, G_N_ELEMENTS(texts)))
            list_add(view->list, g_quark_from_string(account->login));
    }
}

static Phrase state_of(const Wire__Account *account)
{
    if (account->is_disabled)
        return phrase_of(TONE_ODD, "Disabled");
    if (account->presence == WIRE__PRESENCE__NEVER_CONNECTED)
        return phrase_of(TONE_WAITING, "Never connected");
    if (account->presence == WIRE__PRESENCE__OFFLINE)
        return phrase_of(TONE_BAD, "Offline since %s",
                         format_clock_minutes(MAX(account->since_contest_ms, 0)).text);
    return has_moved(account)
               ? phrase_of(TONE_ODD, "Online, moved")
               : phrase_of(TONE_GOOD, account->run_count ? "Online, submitted" : "Online");
}

static void add_row(const void *model, ItemId id, Grid *grid)
{
    const Wire__Account *account = account_of(model, id);
    bool is_team = account->role == ROLE_TEAM;
    grid_add(grid, is_team ? STYLE_PLAIN : STYLE_FAINT, "%s",
             is_team ? account->room : account_role_name(account));
    grid_add(grid, STYLE_PLAIN, "%s", account->seat);
    grid_add(grid, STYLE_PLAIN, "%s", account->login);
    grid_add(grid, STYLE_PLAIN, "%s", account->name);
    grid_add_phrase(grid, state_of(account));
    grid_add(grid, STYLE_PLAIN, "%.0u", account->run_count); /* Omits a 0. */
}

static void write_account(Page *page, const Wire__Account *account)
{
    page_label(page, STYLE_FAINT, "Account", LABEL_COLUMNS);
    page_write_cut(page, STYLE_PLAIN, "%s · %s%s%s%s%s", account->login, account_role_name(account),
                   *account->organization ? " · " : "", account->organization,
                   *account->group ? " · " : "", account->group);
    if (account->extra_ms) {
        page_label(page, STYLE_FAINT, "Extra time", LABEL_COLUMNS);
        page_write(page, STYLE_PLAIN, "%s", format_clock(account->extra_ms).text);
    }
    if (account->n_addresses)
        page_label(page, STYLE_FAINT, "Seen at", LABEL_COLUMNS);
    for (size_t i = 0; i < account->n_addresses; i++)
        page_write(page, has_moved(account) ? STYLE_WAITING : STYLE_PLAIN, "%s%s",
                   i ? ", then " : "", account->addresses[i]);
}

static void draw_pane(const Wire__Account *account, Area area)
{
    area_rule(&area, STYLE_PLAIN, "%s", account->name);
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    write_account(page, account);
    page_draw_start(page, area, "`agon jury teams` prints the rest.");
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"Room", 4, .most_width = 10},
        {"Seat", 4, .most_width = 5},
        {"Login", 6, .most_width = 12},
        {"Name", 8, .most_width = 40},
        {"State", .width = 20},
        {"Runs", .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    const Wire__Health *health = view->model->health;
    area_rule(&body, STYLE_PLAIN, "%u of %u teams online", health ? health->teams_online : 0,
              health ? health->team_count : 0);
    view_draw_filter(view, &body);
    const Wire__Account *selected = account_of(view->model, view->list->selected);
    if (selected) {
        draw_pane(selected, area_take_bottom(&body, PANE_ROWS));
        list_draw(view->list, body, columns, add_row, view->model);
    } else if (field_is_blank(view->filter)) {
        view_draw_message(body, "There are no teams. Press + to add one.");
    } else {
        view_draw_no_match(view, body, g_hash_table_size(view->model->accounts), "account");
    }
}

static void show_runs(View *view)
{
    if (view->list->selected)
        all_runs_visit(view->app, "team", g_quark_to_string(view->list->selected), "");
}

static void add_team(View *view)
{
    account_open_new(view->app, ROLE_TEAM);
}

static const char *label_for_reset(const View *view)
{
    return view->app->me->role == ROLE_ADMIN ? "Password" : NULL;
}

static const Binding keys[] = {
    {PRESS_ENTER, "Runs", "List the team's runs", .act = show_runs},
    {'/', "Filter", "Show only those with these words, such as a room, offline or never",
     .act = view_edit_filter},
    {'+', .label_now = account_label_for_add, .help = "For an admin: add a team or another account",
     .act = add_team},
    {'P', .label_now = label_for_reset, .act = account_open_reset,
     .help = "For an admin: reset the password, which logs the old machines out"},
    {0},
};

const ViewKind teams_view = {.title = "Teams", .keys = keys, .fill = fill, .draw = draw};
