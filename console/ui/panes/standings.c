#include "console/ui/panes/standings.h"

#include "console/ui/frame/desk.h"
#include "shared/contest/clock.h"

#include <inttypes.h>
#include <string.h>

/* What the rank, a readable name and the totals take, with their margins. */
#define TEAM_COLUMNS 44
#define LEGEND_ROWS 2

typedef struct {
    bool shows_times;
    size_t first_problem;
    size_t problem_count; /* As many as fitted when last drawn. */
} Board;

static ItemId own_id(const View *view)
{
    return g_quark_from_string(view->desk->me->login);
}

static void fill(View *view)
{
    const GArray *standings = view->model->standings;
    for (guint i = 0; i < standings->len; i++) {
        const Wire__Row *row = g_array_index(standings, Placing, i).item;
        if (view_filter_finds(view, (const char *[]){row->name, row->team}, 2))
            list_add(view->list, g_quark_from_string(row->team));
    }
    view->list->pinned = own_id(view);
    if (!view->list->selected && model_placing(view->model, view->desk->me->login)) {
        view->list->selected = own_id(view);
        view->list->is_held = true;
    }
}

static void add_cell(Grid *grid, const Wire__Cell *cell, bool shows_time)
{
    Phrase phrase = words_for_cell(cell);
    Style style = phrase.tone == TONE_PLAIN ? STYLE_FAINT : (Style)phrase.tone;
    style |= cell->is_first ? STYLE_STRONG : 0;
    if (shows_time && cell->is_solved)
        grid_add(grid, style, "%s%s %s", cell->is_first ? "*" : "", phrase.text,
                 format_clock_minutes(cell->solved_contest_ms).text);
    else
        grid_add(grid, style, "%s", phrase.text);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const View *view = context;
    const Board *board = view->state;
    const Placing *placing = model_placing(view->model, g_quark_to_string(id));
    const Wire__Row *row = placing->item;
    bool is_own = id == own_id(view);
    Style style = is_own ? STYLE_STRONG : STYLE_PLAIN;
    grid_add(grid, style, placing->rank ? "%u" : "-", placing->rank);
    grid_add(grid, style, "%s%s", row->name, is_own ? " (you)" : "");
    grid_add(grid, style, "%u", row->solved);
    grid_add(grid, style, "%" PRId64, row->penalty_min);
    for (size_t i = board->first_problem; i < board->first_problem + board->problem_count; i++) {
        if (i < row->n_cells)
            add_cell(grid, row->cells[i], board->shows_times);
        else
            grid_skip(grid);
    }
}

/* Returns the width of a cell. */
static int fit_problems(Board *board, const Wire__Contest *contest, int width)
{
    int cell_width = (int)strlen(board->shows_times ? "+2 1:45" : "+2");
    for (size_t i = 0; i < contest->n_problems; i++)
        cell_width = MAX(cell_width, glyphs_width(contest->problems[i]->label));
    size_t fitting = MAX((width - TEAM_COLUMNS) / (cell_width + 2), 1);
    board->problem_count = MIN(contest->n_problems, fitting);
    board->first_problem = MIN(board->first_problem, contest->n_problems - board->problem_count);
    return cell_width;
}

static void draw_rows(View *view, Area area)
{
    static const Column team_columns[] = {
        {"Rank", .alignment = ALIGN_RIGHT},
        {"Team", 10, .most_width = 32},
        {"Solved", .alignment = ALIGN_RIGHT},
        {"Penalty", .alignment = ALIGN_RIGHT},
    };
    Board *board = view->state;
    const Wire__Contest *contest = view->model->contest;
    int cell_width = fit_problems(board, contest, area.width);
    g_autoptr(GArray) columns = g_array_new(true, true, sizeof(Column));
    g_array_append_vals(columns, team_columns, G_N_ELEMENTS(team_columns));
    for (size_t i = 0; i < board->problem_count; i++) {
        Column column = {contest->problems[board->first_problem + i]->label, cell_width,
                         .alignment = ALIGN_RIGHT};
        g_array_append_val(columns, column);
    }
    list_draw(view->list, area, &g_array_index(columns, Column, 0), add_row, view);
}

static void draw_banner(View *view, Area *body)
{
    const Wire__Contest *contest = view->model->contest;
    Figure freeze = format_clock_minutes(contest->freeze_contest_ms);
    if (contest->are_rows_frozen) {
        area_rule(body, STYLE_WAITING, "FROZEN at %s", freeze.text);
        view_note(view, "Your own verdicts still arrive under Runs.");
    } else if (model_is_frozen(view->model)) {
        area_rule(body, STYLE_BAD, "TRUE STANDINGS · secret: teams see them frozen at %s",
                  freeze.text);
    } else if (contest->phase >= PHASE_ENDED) {
        area_rule(body, STYLE_PLAIN, "Final standings");
    } else {
        area_plain_rule(body);
    }
}

static void explain(Area *line, Style style, const char *sign, const char *meaning)
{
    if (glyphs_width(sign) + 1 + glyphs_width(meaning) > line->width)
        return;
    area_put(line, style, "%s", sign);
    area_put(line, STYLE_FAINT, " %s", meaning);
    area_take_left(line, 3);
}

static void draw_legend(const View *view, Area area)
{
    area_plain_rule(&area);
    Area line = area_inset(area, 2);
    bool shows_times = ((const Board *)view->state)->shows_times;
    explain(&line, STYLE_GOOD, shows_times ? "*" : "+", shows_times ? "first" : "solved");
    explain(&line, STYLE_GOOD, "+2", "solved on try 3");
    explain(&line, STYLE_BAD, "-2", "rejected twice");
    explain(&line, STYLE_WAITING, "?2",
            view->model->contest->are_rows_frozen ? "two tries hidden" : "two being judged");
}

static void draw(View *view, Area body)
{
    const Board *board = view->state;
    const Wire__Contest *contest = view->model->contest;
    draw_banner(view, &body);
    view_draw_filter(view, &body);
    draw_legend(view, area_take_bottom(&body, LEGEND_ROWS));
    if (view->model->standings->len == 0)
        view_draw_message(body, "There are no standings yet. Teams will appear here.");
    else if (list_length(view->list) == 0)
        view_draw_no_match(view, body, view->model->standings->len, "team");
    else
        draw_rows(view, body);
    if (list_length(view->list) > 0 && board->problem_count < contest->n_problems)
        view_note(view, "Problems %s to %s, of %zu. ←→ shows the others.",
                  contest->problems[board->first_problem]->label,
                  contest->problems[board->first_problem + board->problem_count - 1]->label,
                  contest->n_problems);
}

static void toggle_times(View *view)
{
    Board *board = view->state;
    board->shows_times = !board->shows_times;
}

static const char *label_for_times(const View *view)
{
    return ((const Board *)view->state)->shows_times ? "Hide times" : "Solve times";
}

static void find_own_team(View *view)
{
    if (!list_select(view->list, own_id(view)))
        desk_tell(view->desk, TONE_PLAIN, "You have no row in this list.");
}

static const char *label_for_own_team(const View *view)
{
    return desk_is_jury(view->desk) ? NULL : "My team";
}

static void scroll_sideways(View *view, Press press)
{
    Board *board = view->state;
    if (press == PRESS_RIGHT)
        board->first_problem += board->problem_count;
    else
        board->first_problem -= MIN(board->first_problem, board->problem_count);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_times, .act = toggle_times,
     .help = "Show or hide when each problem was solved"},
    {'m', .label_now = label_for_own_team, .help = "Go to your own row", .act = find_own_team},
    {'/', "Filter", "Show only the teams whose name has these words", .act = view_edit_filter},
    {PRESS_LEFT, .help = "Show the problems that do not fit", .steer = scroll_sideways},
    {0},
};

const ViewKind standings_view = {
    .title = "Standings",
    .keys = keys,
    .state_bytes = sizeof(Board),
    .fill = fill,
    .draw = draw,
};
