/* A spreadsheet takes "+2" for a number and "+" for a broken formula, so each figure of a cell has
 * a column of its own. */
#include "broker/export/formats.h"

#include "shared/contest/csv_file.h"
#include "shared/wire/board.h"

#include <inttypes.h>

static void add_text(GString *csv, const char *text)
{
    csv_append_text(g_string_append_c(csv, ','), text);
}

static void add_number(GString *csv, bool is_present, int64_t number)
{
    g_string_append_c(csv, ',');
    if (is_present)
        g_string_append_printf(csv, "%" PRId64, number);
}

static void add_title(GString *csv, const char *label, const char *figure)
{
    g_autofree char *title = g_strconcat(label, " ", figure, NULL);
    add_text(csv, title);
}

static void add_header(GString *csv, const Wire__Contest *contest)
{
    bool is_icpc = contest->scoring == SCORING_ICPC;
    bool is_timed = contest->scoring == SCORING_RUNTIME;
    g_string_append(csv, "rank,team,name,group,group_rank,group_winner,medal,disqualified,solved");
    g_string_append(csv, is_icpc ? ",penalty" : is_timed ? ",score,time_ms" : ",score");
    for (size_t i = 0; i < contest->n_problems; i++) {
        const char *label = contest->problems[i]->label;
        add_title(csv, label, is_icpc ? "minute" : "score");
        if (is_icpc || is_timed)
            add_title(csv, label, is_icpc ? "rejected" : "time_ms");
        add_title(csv, label, "pending");
    }
}

static void add_cell(GString *csv, Scoring scoring, const Wire__Cell *cell)
{
    if (scoring == SCORING_ICPC) {
        add_number(csv, cell->is_solved, cell->solved_minute);
        add_number(csv, cell->rejected, cell->rejected);
    } else {
        g_string_append_printf(csv, ",%s", cell->has_score ? format_score(cell->score).text : "");
    }
    if (scoring == SCORING_RUNTIME)
        add_number(csv, cell->has_score || cell->time_ms, cell->time_ms);
    add_number(csv, cell->pending, cell->pending);
}

static void add_row(GString *csv, Scoring scoring, const Placing *placing)
{
    const Wire__Row *row = placing->item;
    g_string_append_printf(csv, "%.0u", placing->rank); /* Which prints nothing for 0. */
    add_text(csv, row->team);
    add_text(csv, row->name);
    add_text(csv, row->group);
    add_number(csv, placing->group_rank, placing->group_rank);
    add_text(csv, placing->is_group_winner ? "yes" : "");
    add_text(csv, placing->medal ? medal_name(placing->medal) : "");
    add_text(csv, row->is_disqualified ? "yes" : "");
    add_number(csv, true, row->solved);
    if (scoring == SCORING_ICPC)
        add_number(csv, true, row->penalty_min);
    else
        g_string_append_printf(csv, ",%s", format_score(row->score).text);
    if (scoring == SCORING_RUNTIME)
        add_number(csv, true, row->time_ms);
    for (size_t i = 0; i < row->n_cells; i++)
        add_cell(csv, scoring, row->cells[i]);
}

bool standings_csv_write(const Results *results, Output *output, GError **error)
{
    g_autoptr(GString) csv = g_string_new(NULL);
    add_header(csv, results->contest);
    Scoring scoring = results->contest->scoring;
    bool has_adjustments = board_has_adjustments(scoring, results->placings);
    g_string_append(csv, has_adjustments ? ",adjustment\n" : "\n");
    for (guint i = 0; i < results->placings->len; i++) {
        const Placing *placing = &g_array_index(results->placings, Placing, i);
        add_row(csv, scoring, placing);
        if (has_adjustments)
            g_string_append_printf(csv, ",%s",
                                   format_score(board_adjustment(scoring, placing->item)).text);
        g_string_append_c(csv, '\n');
    }
    fputs(csv->str, output->stream);
    return true;
}
