/* The Contest API's scoreboard.json. It lists only ranked teams. */
#include "broker/export/formats.h"
#include "broker/export/icpc.h"
#include "shared/wire/board.h"

/* By team and then problem, when the cell got its score. Caller frees. */
static int64_t *time_scores(const Results *results)
{
    size_t problem_count = results->contest->n_problems;
    int64_t *times_ms = g_new0(int64_t, results->ledger->members->len * problem_count + 1);
    g_autoptr(Standings) so_far = standings_new(results->ledger->terms, results->view);
    for (guint i = 0; results->contest->scoring != SCORING_ICPC && i < results->runs->len; i++) {
        const PastRun *run = &g_array_index(results->runs, PastRun, i);
        if (icpc_replay(so_far, run))
            times_ms[run->team * problem_count + run->problem] = run->attempt.contest_ms;
    }
    return times_ms;
}

/* The time of its result, or -1 if it has none. */
static int64_t result_ms(Scoring scoring, const Wire__Cell *cell, int64_t scored_ms)
{
    if (scoring == SCORING_ICPC)
        return cell->is_solved ? cell->solved_minute * MS_PER_MIN : -1;
    return cell->score > 0 ? scored_ms : -1;
}

static json_t *cell_to_json(const Wire__Contest *contest, size_t problem, const Wire__Cell *cell,
                            int64_t time_ms)
{
    bool is_icpc = contest->scoring == SCORING_ICPC;
    return json_pack("{so sI sI so so*}", "problem_id", icpc_id(contest->problems[problem]->id),
                     "num_judged", (json_int_t)cell->rejected + cell->is_solved, "num_pending",
                     (json_int_t)cell->pending, is_icpc ? "solved" : "score",
                     is_icpc ? json_boolean(cell->is_solved) : score_to_json(MAX(cell->score, 0)),
                     "time", time_ms >= 0 ? icpc_span(time_ms) : NULL);
}

static json_t *row_to_json(const Results *results, const Placing *placing, const int64_t *times_ms)
{
    const Wire__Contest *contest = results->contest;
    const Wire__Row *row = placing->item;
    times_ms += results_team(results, row)->index * contest->n_problems;
    json_t *cells = json_array();
    int64_t last_ms = -1;
    /* The format has no score below 0 for a problem, so that goes here too. */
    Score adjustment = board_adjustment(contest->scoring, row);
    for (size_t i = 0; i < row->n_cells; i++) {
        int64_t time_ms = result_ms(contest->scoring, row->cells[i], times_ms[i]);
        json_array_append_new(cells, cell_to_json(contest, i, row->cells[i], time_ms));
        last_ms = MAX(last_ms, time_ms);
        adjustment += MIN(row->cells[i]->score, 0);
    }
    json_t *score = contest->scoring == SCORING_ICPC
                        ? json_pack("{sI so}", "num_solved", (json_int_t)row->solved, "total_time",
                                    icpc_span(row->penalty_min * MS_PER_MIN))
                        : json_pack("{so}", "score", score_to_json(row->score));
    json_object_set_new(score, "time", last_ms >= 0 ? icpc_span(last_ms) : json_null());
    if (adjustment)
        json_object_set_new(score, "adjustment", score_to_json(adjustment));
    return json_pack("{sI so so so}", "rank", (json_int_t)placing->rank, "team_id",
                     icpc_id(row->team), "score", score, "problems", cells);
}

bool icpc_scoreboard_write(const Results *results, Output *output, GError **error)
{
    g_autofree int64_t *times_ms = time_scores(results);
    json_t *rows = json_array();
    for (guint i = 0; i < results->placings->len; i++) {
        const Placing *placing = &g_array_index(results->placings, Placing, i);
        if (placing->rank)
            json_array_append_new(rows, row_to_json(results, placing, times_ms));
    }
    icpc_write_line(output->stream,
                    json_pack("{so so so so}", "time", icpc_time(results->ledger->now_unix_ms),
                              "contest_time", icpc_span(results->contest->now_contest_ms), "state",
                              icpc_state(results), "rows", rows));
    return true;
}
