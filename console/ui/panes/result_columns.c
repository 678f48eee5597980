#include "console/ui/panes/result_columns.h"

#include "shared/wire/board.h"

#include <string.h>

#define MIN_COLUMNS 2

typedef struct {
    Style style;
    Figure figure;
} ResultCell;

static const Wire__Cell *cell_of(const Wire__Row *row, size_t problem)
{
    static const Wire__Cell untried = WIRE__CELL__INIT;
    return problem < row->n_cells ? row->cells[problem] : &untried;
}

static const Wire__Row *row_at(const Model *model, guint index)
{
    return g_array_index(model->standings, Placing, index).item;
}

static ResultCell entry_for_case(const ResultColumn *result_column, const Wire__Cell *cell)
{
    if ((size_t)result_column->case_index >= cell->n_cases_ms)
        return (ResultCell){STYLE_FAINT, {"."}};
    int64_t time_ms = cell->cases_ms[result_column->case_index];
    if (time_ms == CASE_FAILED)
        return (ResultCell){STYLE_BAD, {"-"}};
    bool is_fastest = time_ms == result_column->fastest_ms;
    ResultCell entry = {.style = is_fastest ? STYLE_GOOD | STYLE_STRONG : STYLE_PLAIN};
    g_snprintf(entry.figure.text, sizeof entry.figure.text, "%s%s", is_fastest ? "*" : "",
               format_seconds(time_ms).text);
    return entry;
}

static Style style_of(Scoring scoring, const Wire__Cell *cell)
{
    if (cell->is_solved)
        return STYLE_GOOD | (cell->is_first ? STYLE_STRONG : 0);
    if (cell->pending)
        return STYLE_WAITING;
    if (scoring != SCORING_ICPC)
        return !cell->has_score ? STYLE_FAINT : cell->score > 0 ? STYLE_PLAIN : STYLE_BAD;
    return cell->rejected ? STYLE_BAD : STYLE_FAINT;
}

static ResultCell entry_for(const ResultColumn *result_column, const Model *model,
                            const Wire__Row *row)
{
    const Wire__Cell *cell = cell_of(row, result_column->problem);
    Scoring scoring = model->contest->scoring;
    if (result_column->is_adjustment)
        return (ResultCell){board_adjustment(scoring, row) ? STYLE_PLAIN : STYLE_FAINT,
                            board_adjustment_text(scoring, row)};
    if (model->contest->problems[result_column->problem]->is_withdrawn)
        return (ResultCell){STYLE_FAINT, {"x"}};
    if (result_column->case_index >= 0)
        return entry_for_case(result_column, cell);
    Figure text = board_cell_text(scoring, cell);
    ResultCell entry = {style_of(scoring, cell), text};
    if (result_column->detail == COLUMNS_DETAILED && cell->is_solved)
        g_snprintf(entry.figure.text, sizeof entry.figure.text, "%s%s %s",
                   cell->is_first ? "*" : "", text.text,
                   format_clock_minutes(cell->solved_contest_ms).text);
    return entry;
}

void result_column_add_cell(const ResultColumn *result_column, const Model *model,
                            const Wire__Row *row, Grid *grid)
{
    ResultCell entry = entry_for(result_column, model, row);
    grid_add(grid, row->is_disqualified ? STYLE_FAINT : entry.style, "%s", entry.figure.text);
}

static int64_t find_fastest_ms(const Model *model, size_t problem, size_t case_index)
{
    int64_t fastest_ms = INT64_MAX;
    for (guint i = 0; i < model->standings->len; i++) {
        const Wire__Cell *cell = cell_of(row_at(model, i), problem);
        if (row_at(model, i)->is_ranked && case_index < cell->n_cases_ms &&
            cell->cases_ms[case_index] != CASE_FAILED)
            fastest_ms = MIN(fastest_ms, cell->cases_ms[case_index]);
    }
    return fastest_ms;
}

/* Such as "+9". Most cells are, and writing them all out would take long on a large board. */
static bool is_narrow(const ResultColumn *result_column, const Model *model, const Wire__Row *row)
{
    const Wire__Cell *cell = cell_of(row, result_column->problem);
    return model->contest->scoring == SCORING_ICPC && result_column->detail == COLUMNS_PLAIN &&
           !result_column->is_adjustment && result_column->case_index < 0 && cell->rejected < 10 &&
           cell->pending < 10;
}

static void add_result_column(GArray *result_columns, const Model *model,
                              ResultColumn result_column)
{
    g_snprintf(result_column.title.text, sizeof result_column.title.text,
               result_column.case_index < 0 ? "%s" : "%s.%d",
               result_column.is_adjustment ? _("Jury")
                                           : model->contest->problems[result_column.problem]->label,
               result_column.case_index + 1);
    result_column.width = MAX(glyphs_width(result_column.title.text), MIN_COLUMNS);
    for (guint i = 0; i < model->standings->len; i++) {
        if (is_narrow(&result_column, model, row_at(model, i)))
            continue;
        int width = (int)strlen(entry_for(&result_column, model, row_at(model, i)).figure.text);
        result_column.width = MAX(result_column.width, width);
    }
    g_array_append_val(result_columns, result_column);
}

static size_t count_cases(const Model *model, size_t problem)
{
    size_t count = 0;
    for (guint i = 0; i < model->standings->len; i++)
        count = MAX(count, cell_of(row_at(model, i), problem)->n_cases_ms);
    return count;
}

GArray *result_columns_new(const Model *model, ColumnDetail detail)
{
    GArray *result_columns = g_array_new(false, false, sizeof(ResultColumn));
    for (size_t problem = 0; problem < model->contest->n_problems; problem++) {
        size_t cases = detail == COLUMNS_DETAILED ? count_cases(model, problem) : 0;
        if (cases == 0)
            add_result_column(
                result_columns, model,
                (ResultColumn){.detail = detail, .problem = problem, .case_index = -1});
        for (size_t i = 0; i < cases; i++)
            add_result_column(result_columns, model,
                              (ResultColumn){.problem = problem,
                                             .case_index = (int)i,
                                             .fastest_ms = find_fastest_ms(model, problem, i)});
    }
    if (board_has_adjustments(model->contest->scoring, model->standings))
        add_result_column(result_columns, model,
                          (ResultColumn){.is_adjustment = true, .case_index = -1});
    return result_columns;
}

static void explain(Area *line, Style style, const char *sign, const char *meaning)
{
    if (glyphs_width(sign) + 1 + glyphs_width(meaning) > line->width)
        return;
    area_put(line, style, "%s", sign);
    area_put(line, STYLE_FAINT, " %s", meaning);
    area_take_left(line, 3);
}

static void explain_tries(const Wire__Contest *contest, ColumnDetail detail, Area *line)
{
    explain(line, STYLE_GOOD, detail ? "*" : "+", detail ? _("first") : _("solved"));
    explain(line, STYLE_GOOD, "+2", _("solved on try 3"));
    explain(line, STYLE_BAD, "-2", _("rejected twice"));
    explain(line, STYLE_WAITING, "?2",
            contest->are_rows_frozen ? _("two tries hidden") : _("two being judged"));
}

static void explain_scores(const Wire__Contest *contest, ColumnDetail detail, Area *line)
{
    bool is_runtime = contest->scoring == SCORING_RUNTIME;
    if (detail)
        explain(line, STYLE_GOOD, "*", _("first to solve"));
    explain(line, STYLE_PLAIN, is_runtime ? "9" : "70",
            is_runtime ? _("cases passed") : _("points"));
    if (contest->are_rows_frozen)
        explain(line, STYLE_WAITING, "?", _("has hidden runs"));
    else
        explain(line, STYLE_WAITING, "?",
                contest->scoring == SCORING_OLYMPIAD ? _("to be scored after the end")
                                                     : _("a run is being judged"));
    explain(line, STYLE_FAINT, ".", _("no score"));
}

static void explain_cases(Area *line)
{
    explain(line, STYLE_PLAIN, "A.2", _("case 2 of A"));
    explain(line, STYLE_GOOD, "*", _("fastest"));
    explain(line, STYLE_BAD, "-", _("failed"));
    explain(line, STYLE_FAINT, ".", _("no run"));
}

void result_columns_draw_legend(const Model *model, ColumnDetail detail, Area line)
{
    const Wire__Contest *contest = model->contest;
    bool has_withdrawn = false;
    for (size_t i = 0; i < contest->n_problems; i++)
        has_withdrawn |= contest->problems[i]->is_withdrawn;
    if (has_withdrawn)
        explain(&line, STYLE_PLAIN, "x", _("withdrawn"));
    if (contest->scoring == SCORING_ICPC)
        explain_tries(contest, detail, &line);
    else if (contest->scoring == SCORING_RUNTIME && detail)
        explain_cases(&line);
    else
        explain_scores(contest, detail, &line);
}
