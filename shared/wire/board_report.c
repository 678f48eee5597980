#include "shared/wire/board_report.h"

#include "shared/base/print.h"
#include "shared/base/translation.h"

#include <inttypes.h>

const Option standings_options[] = {
    {"public", NULL, N_("As the teams see them")},
    {"group", "NAME", N_("Only the teams of this group")},
    {"contest", "DIR", N_("From this contest's folder; repeat it for each round")},
    {"history", "FILE", N_("With the runs of a CSV or an ICPC event feed")},
    {0},
};

/* Each gives NULL for what is absent. */
static json_t *integer_if(bool is_present, int64_t number)
{
    return is_present ? json_integer(number) : NULL;
}

static json_t *score_if(bool is_present, Score score)
{
    return is_present ? score_to_json(score) : NULL;
}

static json_t *cells_to_json(const Wire__Contest *contest, const Wire__Row *row)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < MIN(row->n_cells, contest->n_problems); i++) {
        const Wire__Cell *cell = row->cells[i];
        json_array_append_new(
            cells, json_pack("{so sb sb sI sI so? so? so*}", "problem",
                             json_text(contest->problems[i]->label), "solved", cell->is_solved,
                             "first", cell->is_first, "rejected", (json_int_t)cell->rejected,
                             "pending", (json_int_t)cell->pending, "minute",
                             integer_if(cell->is_solved, cell->solved_minute), "score",
                             score_if(cell->has_score, cell->score), "time_ms",
                             integer_if(contest->scoring == SCORING_RUNTIME, cell->time_ms)));
    }
    return cells;
}

static json_t *placing_to_json(const Wire__Contest *contest, const Placing *placing)
{
    const Wire__Row *row = placing->item;
    bool is_icpc = contest->scoring == SCORING_ICPC;
    return json_pack("{so* so so sI so? so? so* so so* sb ss? sb so so}", "rank",
                     integer_if(placing->rank, placing->rank), "team", json_text(row->team), "name",
                     json_text(row->name), "solved", (json_int_t)row->solved, "penalty",
                     integer_if(is_icpc, row->penalty_min), "score", score_if(!is_icpc, row->score),
                     "time_ms", integer_if(contest->scoring == SCORING_RUNTIME, row->time_ms),
                     "group", json_text(*row->group ? row->group : NULL), "group_rank",
                     integer_if(placing->group_rank, placing->group_rank), "group_winner",
                     placing->is_group_winner, "medal", medal_name(placing->medal), "disqualified",
                     row->is_disqualified, "problems", cells_to_json(contest, row), "adjustment",
                     score_to_json(board_adjustment(contest->scoring, row)));
}

static json_t *board_to_json(const Wire__Contest *contest, const GArray *placings)
{
    json_t *rows = json_array();
    for (guint i = 0; i < placings->len; i++)
        json_array_append_new(rows, placing_to_json(contest, &g_array_index(placings, Placing, i)));
    return json_pack("{sb so}", "frozen", contest->are_rows_frozen, "rows", rows);
}

/* As in "gold, group winner". */
static Figure remark_on(const Placing *placing)
{
    const Wire__Row *row = placing->item;
    Figure remark = {"disqualified"};
    if (!row->is_disqualified)
        g_snprintf(remark.text, sizeof remark.text, "%s%s%s",
                   placing->medal ? medal_name(placing->medal) : "",
                   placing->medal && placing->is_group_winner ? ", " : "",
                   placing->is_group_winner ? "group winner" : "");
    return remark;
}

/* The columns that only some contests need. */
typedef struct {
    bool has_groups;
    bool has_adjustments;
    bool has_remarks;
} Layout;

static Layout layout_of(Scoring scoring, const GArray *placings)
{
    Layout layout = {.has_adjustments = board_has_adjustments(scoring, placings)};
    for (guint i = 0; i < placings->len; i++) {
        const Placing *placing = &g_array_index(placings, Placing, i);
        layout.has_groups |= *placing->group != '\0';
        layout.has_remarks |= *remark_on(placing).text != '\0';
    }
    return layout;
}

static void add_columns(Table *table, const Wire__Contest *contest, Layout layout)
{
    bool is_icpc = contest->scoring == SCORING_ICPC;
    bool is_timed = contest->scoring == SCORING_RUNTIME;
    table_add_column(table, _("Rank"), ALIGN_RIGHT);
    table_add_column(table, _("Team"), ALIGN_LEFT);
    if (layout.has_groups) {
        table_add_column(table, _("Group"), ALIGN_LEFT);
        table_add_column(table, _("In group"), ALIGN_RIGHT);
    }
    table_add_column(table,
                     is_icpc    ? _("Solved")
                     : is_timed ? _("Cases")
                                : _("Score"),
                     ALIGN_RIGHT);
    if (is_icpc || is_timed)
        table_add_column(table, is_icpc ? _("Penalty") : _("Time"), ALIGN_RIGHT);
    for (size_t i = 0; i < contest->n_problems; i++)
        table_add_column(table, contest->problems[i]->label, ALIGN_RIGHT);
    if (layout.has_adjustments)
        table_add_column(table, _("Jury"), ALIGN_RIGHT);
    if (layout.has_remarks)
        table_add_column(table, "", ALIGN_LEFT);
}

static void add_totals(Table *table, Scoring scoring, const Wire__Row *row)
{
    if (scoring == SCORING_ICPC) {
        table_add_cell(table, "%u", row->solved);
        table_add_cell(table, "%" PRId64, row->penalty_min);
        return;
    }
    table_add_cell(table, "%s", format_score(row->score).text);
    if (scoring == SCORING_RUNTIME)
        table_add_cell(table, "%s", format_seconds(row->time_ms).text);
}

static void add_row(Table *table, const Wire__Contest *contest, const Placing *placing,
                    Layout layout)
{
    const Wire__Row *row = placing->item;
    table_add_cell(table, "%.0u", placing->rank); /* Which prints nothing for 0. */
    table_add_cell(table, "%s", row->name);
    if (layout.has_groups) {
        table_add_cell(table, "%s", row->group);
        table_add_cell(table, "%.0u", placing->group_rank);
    }
    add_totals(table, contest->scoring, row);
    for (size_t i = 0; i < contest->n_problems; i++)
        table_add_cell(table, "%s",
                       i < row->n_cells ? board_cell_text(contest->scoring, row->cells[i]).text
                                        : "");
    if (layout.has_adjustments)
        table_add_cell(table, "%s", board_adjustment_text(contest->scoring, row).text);
    if (layout.has_remarks)
        table_add_cell(table, "%s", remark_on(placing).text);
}

void board_print(const Wire__Contest *contest, const GArray *placings)
{
    if (contest->are_rows_frozen)
        print_result(_("Frozen at %s: later runs show as pending."),
                     format_clock_minutes(contest->freeze_contest_ms).text);
    g_autoptr(Table) table = table_new();
    Layout layout = layout_of(contest->scoring, placings);
    add_columns(table, contest, layout);
    for (guint i = 0; i < placings->len; i++)
        add_row(table, contest, &g_array_index(placings, Placing, i), layout);
    table_print(table);
}

bool board_report(const Wire__Contest *contest, GArray *placings, Invocation *invocation,
                  GError **error)
{
    const char *group = invocation_option(invocation, "group");
    board_rank(contest, placings);
    if (group && !board_keep_group(placings, group, error))
        return false;
    if (invocation->json)
        json_object_update_new(invocation->json, board_to_json(contest, placings));
    else
        board_print(contest, placings);
    return true;
}
