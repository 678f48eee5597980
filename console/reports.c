#include "console/reports.h"

#include "console/words.h"
#include "shared/base/print.h"
#include "shared/contest/score.h"

#include <inttypes.h>

static json_t *count_or_null(uint32_t count)
{
    return count ? json_integer(count) : json_null();
}

json_t *run_to_json(const Wire__Run *run)
{
    return json_pack(
        "{sI so so ss? so so so sI sb sb so sI sI}", "run", (json_int_t)run->id, "team",
        json_text(run->team), "problem", json_text(run->problem), "verdict",
        verdict_code(run->verdict), "score",
        run->has_score ? score_to_json(run->score) : json_null(), "language",
        json_text(run->language), "file", json_text(run->file_name), "contest_time_ms",
        (json_int_t)run->contest_ms, "counts", run->counting == WIRE__COUNTING__COUNTED, "late",
        run->counting == WIRE__COUNTING__LATE, "failed_test", count_or_null(run->failed_test),
        "cpu_ms", (json_int_t)run->cpu_ms, "memory_kib", (json_int_t)run->memory_kib);
}

void print_runs(const Model *model, const GPtrArray *runs)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "Run", ALIGN_RIGHT);
    table_add_column(table, "At", ALIGN_RIGHT);
    table_add_column(table, "Team", ALIGN_LEFT);
    table_add_column(table, "Problem", ALIGN_LEFT);
    table_add_column(table, "Language", ALIGN_LEFT);
    table_add_column(table, "Result", ALIGN_LEFT);
    table_add_column(table, "Time", ALIGN_RIGHT);
    for (guint i = 0; i < runs->len; i++) {
        const Wire__Run *run = runs->pdata[i];
        bool has_time = run->tests_passed || run->failed_test;
        table_add_cell(table, "%u", run->id);
        table_add_cell(table, "%s",
                       run->contest_ms < 0 ? "-" : format_clock_minutes(run->contest_ms).text);
        table_add_cell(table, "%s", run->team);
        table_add_cell(table, "%s", run->problem);
        table_add_cell(table, "%s", model_language_name(model, run->language));
        table_add_cell(table, "%s", words_for_run(run).text);
        table_add_cell(table, "%s", has_time ? format_seconds(run->cpu_ms).text : "");
    }
    table_print(table);
}

static json_t *cells_to_json(const Wire__Contest *contest, const Wire__Row *row)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < MIN(row->n_cells, contest->n_problems); i++) {
        const Wire__Cell *cell = row->cells[i];
        json_array_append_new(
            cells,
            json_pack("{so sb sb sI sI so}", "problem", json_text(contest->problems[i]->label),
                      "solved", cell->is_solved, "first", cell->is_first, "rejected",
                      (json_int_t)cell->rejected, "pending", (json_int_t)cell->pending, "minute",
                      cell->is_solved ? json_integer(cell->solved_contest_ms / MS_PER_MIN)
                                      : json_null()));
    }
    return cells;
}

json_t *standings_to_json(const Model *model)
{
    json_t *rows = json_array();
    for (guint i = 0; i < model->standings->len; i++) {
        const Placing *placing = &g_array_index(model->standings, Placing, i);
        const Wire__Row *row = placing->item;
        json_array_append_new(
            rows, json_pack("{so* so so sI sI sn so}", "rank",
                            placing->rank ? json_integer(placing->rank) : NULL, "team",
                            json_text(row->team), "name", json_text(row->name), "solved",
                            (json_int_t)row->solved, "penalty", (json_int_t)row->penalty_min,
                            "score", "problems", cells_to_json(model->contest, row)));
    }
    return rows;
}

void print_standings(const Model *model)
{
    const Wire__Contest *contest = model->contest;
    if (contest->are_rows_frozen)
        print_result("Frozen at %s: later runs show as pending.",
                     format_clock_minutes(contest->freeze_contest_ms).text);
    g_autoptr(Table) table = table_new();
    table_add_column(table, "Rank", ALIGN_RIGHT);
    table_add_column(table, "Team", ALIGN_LEFT);
    table_add_column(table, "Solved", ALIGN_RIGHT);
    table_add_column(table, "Penalty", ALIGN_RIGHT);
    for (size_t i = 0; i < contest->n_problems; i++)
        table_add_column(table, contest->problems[i]->label, ALIGN_RIGHT);
    for (guint i = 0; i < model->standings->len; i++) {
        const Placing *placing = &g_array_index(model->standings, Placing, i);
        const Wire__Row *row = placing->item;
        table_add_cell(table, "%.0u", placing->rank); /* Which prints nothing for 0. */
        table_add_cell(table, "%s", row->name);
        table_add_cell(table, "%u", row->solved);
        table_add_cell(table, "%" PRId64, row->penalty_min);
        for (size_t j = 0; j < contest->n_problems; j++)
            table_add_cell(table, "%s", j < row->n_cells ? words_for_cell(row->cells[j]).text : "");
    }
    table_print(table);
}
