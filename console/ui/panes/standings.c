#include "console/ui/panes/standings.h"

#include "console/ui/frame/app.h"
#include "console/ui/panes/result_columns.h"
#include "shared/contest/clock.h"

#define MIN_NAME_COLUMNS 16
#define MARGIN_COLUMNS 3 /* Around a list. */
#define GAP_COLUMNS 2
#define LEGEND_ROWS 2

typedef struct {
    ColumnDetail detail;
    const char *group; /* Interned; NULL for all teams. */
    GArray
        *team_columns; /* Column. Like the result columns, worked out only when the rows change. */
    GArray *result_columns;
    uint64_t measured_revision;
    guint first_result_column;
    guint result_column_count; /* As many as fitted when last drawn. */
} StandingsLayout;

static ItemId own_id(const View *view)
{
    return g_quark_from_string(view->app->me->login);
}

static GArray *team_columns(const Model *model);

static void close_board(View *view)
{
    StandingsLayout *board = view->state;
    g_clear_pointer(&board->team_columns, g_array_unref);
    g_clear_pointer(&board->result_columns, g_array_unref);
}

static void fill(View *view)
{
    StandingsLayout *board = view->state;
    const GArray *standings = view->model->standings;
    if (!board->result_columns || board->measured_revision != view->model->board_revision) {
        close_board(view);
        board->team_columns = team_columns(view->model);
        board->result_columns = result_columns_new(view->model, board->detail);
        board->measured_revision = view->model->board_revision;
    }
    for (guint i = 0; i < standings->len; i++) {
        const Wire__Row *row = g_array_index(standings, Placing, i).item;
        if ((!board->group || logins_match(row->group, board->group)) &&
            view_filter_finds(view, (const char *[]){row->name, row->team, row->group}, 3))
            list_add(view->list, g_quark_from_string(row->team));
    }
    view->list->pinned = own_id(view);
    if (!view->list->selected && model_placing(view->model, view->app->me->login)) {
        view->list->selected = own_id(view);
        view->list->is_held = true;
    }
}

static const ResultColumn *result_column_at(const StandingsLayout *board, guint index)
{
    return &g_array_index(board->result_columns, ResultColumn, index);
}

/* What the rank does not say. */
static Phrase remark_on(const Model *model, const Placing *placing)
{
    if (((const Wire__Row *)placing->item)->is_disqualified)
        return phrase_of(TONE_PLAIN, _("disqualified"));
    if (!placing->is_ranked)
        return phrase_of(TONE_PLAIN, _("unranked"));
    return model_has_results(model) ? words_for_awards(placing) : (Phrase){0};
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const View *view = context;
    const StandingsLayout *board = view->state;
    const Placing *placing = model_placing(view->model, g_quark_to_string(id));
    const Wire__Row *row = placing->item;
    bool is_own = id == own_id(view);
    Style style = is_own ? STYLE_STRONG : placing->is_ranked ? STYLE_PLAIN : STYLE_FAINT;
    grid_add(grid, style, "%s",
             words_for_rank(board->group ? placing->group_rank : placing->rank).text);
    grid_add(grid, style, "%s%s", row->name, is_own ? _(" (you)") : "");
    grid_add(grid, placing->is_ranked ? STYLE_GOOD : STYLE_FAINT, "%s",
             remark_on(view->model, placing).text);
    Totals totals = words_for_row(view->model, row);
    for (size_t i = 0; i < totals.count; i++)
        grid_add(grid, style, "%s", totals.at[i].value.text);
    for (guint i = 0; i < board->result_column_count; i++)
        result_column_add_cell(result_column_at(board, board->first_result_column + i), view->model,
                               row, grid);
}

static void widen(Column *column, const char *text)
{
    column->width = MAX(column->width, glyphs_width(text));
}

/* Each is as wide as any team needs it. */
static GArray *team_columns(const Model *model)
{
    Column columns[] = {{N_("Rank"), .alignment = ALIGN_RIGHT},
                        {N_("Team"), MIN_NAME_COLUMNS, .most_width = 32},
                        {.title = ""},
                        {.alignment = ALIGN_RIGHT},
                        {.alignment = ALIGN_RIGHT}};
    enum { REMARK = 2, TOTALS };
    Totals totals = words_for_place(model, &(Wire__Place){0});
    for (guint i = 0; i < model->standings->len; i++) {
        const Placing *placing = &g_array_index(model->standings, Placing, i);
        widen(&columns[REMARK], remark_on(model, placing).text);
        totals = words_for_row(model, placing->item);
        for (size_t j = 0; j < MIN(totals.count, G_N_ELEMENTS(totals.at)); j++) {
            columns[TOTALS + j].title = totals.at[j].title;
            widen(&columns[TOTALS + j], totals.at[j].value.text);
        }
    }
    return g_array_append_vals(g_array_new(true, true, sizeof(Column)), columns,
                               TOTALS + (guint)totals.count);
}

static int room_beside(GArray *columns, int width)
{
    for (guint i = 0; i < columns->len; i++) {
        Column *column = &g_array_index(columns, Column, i);
        widen(column, *column->title ? _(column->title) : "");
        width -= column->width ? column->width + GAP_COLUMNS : 0;
    }
    return width + GAP_COLUMNS - MARGIN_COLUMNS;
}

static guint count_fitting(const StandingsLayout *board, guint first, int room)
{
    guint end = first;
    while (end < board->result_columns->len &&
           (room -= result_column_at(board, end)->width + GAP_COLUMNS) >= 0)
        end++;
    return end - first;
}

static void fit_result_columns(StandingsLayout *board, int room)
{
    guint total = board->result_columns->len;
    guint first = MIN(board->first_result_column, MAX(total, 1) - 1);
    while (first > 0 && count_fitting(board, first - 1, room) == total - (first - 1))
        first--;
    board->first_result_column = first;
    board->result_column_count = MIN(MAX(count_fitting(board, first, room), 1), total);
}

static void draw_rows(View *view, Area area)
{
    StandingsLayout *board = view->state;
    g_autoptr(GArray) columns = g_array_copy(board->team_columns);
    fit_result_columns(board, room_beside(columns, area.width));
    for (guint i = 0; i < board->result_column_count; i++) {
        const ResultColumn *result_column = result_column_at(board, board->first_result_column + i);
        Column column = {result_column->title.text, result_column->width, .alignment = ALIGN_RIGHT};
        g_array_append_val(columns, column);
    }
    list_draw(view->list, area, &g_array_index(columns, Column, 0), add_row, view);
    if (board->result_column_count < board->result_columns->len)
        view_note(
            view, _("Columns %s to %s, of %u. ←→ shows the others."),
            result_column_at(board, board->first_result_column)->title.text,
            result_column_at(board, board->first_result_column + board->result_column_count - 1)
                ->title.text,
            board->result_columns->len);
}

static void draw_banner(View *view, Area *body)
{
    const Wire__Contest *contest = view->model->contest;
    Figure freeze = format_clock_minutes(contest->freeze_contest_ms);
    if (contest->are_rows_frozen) {
        area_rule(body, STYLE_WAITING, _("FROZEN at %s"), freeze.text);
        if (view->app->me->role == ROLE_TEAM)
            view_note(view, _("Your own verdicts still arrive under Runs."));
    } else if (model_is_frozen(view->model)) {
        area_rule(body, STYLE_BAD, _("TRUE STANDINGS · secret: teams see them frozen at %s"),
                  freeze.text);
    } else if (contest->phase >= PHASE_ENDED) {
        area_rule(body, STYLE_PLAIN,
                  contest->is_finalized ? _("Final standings") : _("Provisional standings"));
    } else {
        area_plain_rule(body);
    }
}

static void draw_group(const char *group, Area *body)
{
    Area line = area_inset(area_take_top(body, 1), 2);
    area_put(&line, STYLE_KEY, "%s  ", _("Group"));
    area_put(&line, STYLE_STRONG, "%s", group);
}

static void draw(View *view, Area body)
{
    const StandingsLayout *board = view->state;
    draw_banner(view, &body);
    if (board->group)
        draw_group(board->group, &body);
    view_draw_filter(view, &body);
    Area legend = area_take_bottom(&body, LEGEND_ROWS);
    area_plain_rule(&legend);
    result_columns_draw_legend(view->model, board->detail, area_inset(legend, 2));
    if (view->model->standings->len == 0)
        view_draw_message(body, _("There are no standings yet. Teams will appear here."));
    else if (list_length(view->list) == 0)
        view_draw_no_match(view, body, view->model->standings->len, "team");
    else
        draw_rows(view, body);
}

static void toggle_times(View *view)
{
    StandingsLayout *board = view->state;
    board->detail = board->detail == COLUMNS_PLAIN ? COLUMNS_DETAILED : COLUMNS_PLAIN;
    close_board(view);
    view_expire_list(view);
}

static const char *label_for_times(const View *view)
{
    if (((const StandingsLayout *)view->state)->detail == COLUMNS_DETAILED)
        return _("Hide times");
    return view->model->contest->scoring == SCORING_RUNTIME ? _("Case times") : _("Solve times");
}

static void find_own_team(View *view)
{
    if (!list_select(view->list, own_id(view)))
        app_tell(view->app, TONE_PLAIN, _("You have no row in this list."));
}

static const char *label_for_own_team(const View *view)
{
    return view->app->me->role == ROLE_TEAM ? _("My team") : NULL;
}

static void scroll_sideways(View *view, Press press)
{
    StandingsLayout *board = view->state;
    if (press == PRESS_RIGHT)
        board->first_result_column += board->result_column_count;
    else
        board->first_result_column -= MIN(board->first_result_column, board->result_column_count);
}

void standings_turn_columns(View *view)
{
    StandingsLayout *board = view->state;
    guint next = board->first_result_column + board->result_column_count;
    board->first_result_column =
        board->result_columns && next < board->result_columns->len ? next : 0;
}

/* The one that follows in the alphabet, or NULL. */
static const char *next_group(const Model *model, const char *group)
{
    const char *next = NULL;
    for (guint i = 0; i < model->standings->len; i++) {
        const char *other = g_array_index(model->standings, Placing, i).group;
        if (!text_is_empty(other) && (!group || g_ascii_strcasecmp(other, group) > 0) &&
            (!next || g_ascii_strcasecmp(other, next) < 0))
            next = other;
    }
    return g_intern_string(next);
}

static const char *label_for_group(const View *view)
{
    return next_group(view->model, NULL) ? _("Group") : NULL;
}

static void turn_group(View *view)
{
    StandingsLayout *board = view->state;
    if (!label_for_group(view))
        app_tell(view->app, TONE_PLAIN, _("This contest has no groups."));
    board->group = next_group(view->model, board->group);
    view_expire_list(view);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_times, .act = toggle_times,
     .help = N_("Show or hide when each problem was solved; under runtime, each case's time")},
    {'m', .label_now = label_for_own_team, .help = N_("Go to your own row"), .act = find_own_team},
    {'g', .label_now = label_for_group,
     .help = N_("Show one group after another, and then all teams"), .act = turn_group},
    {'/', N_("Filter"), N_("Show only the teams whose name has these words"),
     .act = view_edit_filter},
    {PRESS_LEFT, .help = N_("Show the problems that do not fit"), .steer = scroll_sideways},
    {0},
};

const ViewKind standings_view = {
    .title = N_("Standings"),
    .short_title = N_("Board"),
    .keys = keys,
    .state_bytes = sizeof(StandingsLayout),
    .close = close_board,
    .fill = fill,
    .draw = draw,
};
