#include "broker/export/results.h"

#include "broker/history/round.h"

Audience results_audience(const Results *results, Arena *arena)
{
    return (Audience){.arena = arena,
                      .ledger = results->ledger,
                      .scheduler = results->scheduler,
                      .member = audience_reader(results->view)};
}

static void take_team(Results *results, const Audience *audience, uint32_t team)
{
    const Wire__Row *row = audience_row(audience, results->standings, team);
    if (!row)
        return;
    Placing placing = board_placing(row);
    g_array_append_val(results->placings, placing);
    for (uint32_t problem = 0; problem < row->n_cells; problem++) {
        const GArray *attempts = standings_attempts(results->standings, team, problem);
        for (guint i = 0; attempts && i < attempts->len; i++) {
            PastRun run = {team, problem, g_array_index(attempts, Attempt, i)};
            g_array_append_val(results->runs, run);
        }
    }
}

static bool load_store(Results *results, const char *folder, GError **error)
{
    results->contest_folder = contest_folder_view(folder, error);
    results->ledger = results->contest_folder ? ledger_load(results->contest_folder, error) : NULL;
    if (!results->ledger)
        return false;
    results->scheduler = scheduler_new(results->ledger);
    const Audience audience = results_audience(results, results->arena);
    const Wire__Look look = WIRE__LOOK__INIT;
    results->contest = audience_contest(&audience, &look);
    results->standings = audience_standings(&audience, &look);
    results->placings = g_array_new(false, false, sizeof(Placing));
    results->runs = g_array_new(false, false, sizeof(PastRun));
    for (uint32_t team = 0; team < results->ledger->members->len; team++)
        take_team(results, &audience, team);
    board_rank(results->contest, results->placings);
    g_array_sort(results->runs, past_runs_compare);
    return true;
}

Results *results_load(const GArray *sources, StandingsView view, GError **error)
{
    g_autoptr(Results) results = g_new(Results, 1);
    *results = (Results){.arena = arena_new(), .view = view};
    RoundSource first = g_array_index(sources, RoundSource, 0);
    if (sources->len == 1 && !first.history)
        return load_store(results, first.folder, error) ? g_steal_pointer(&results) : NULL;
    Round *round = rounds_load(results->arena, sources, view, error);
    if (!round)
        return NULL;
    round->contest->phase = PHASE_ENDED;
    results->contest = round->contest;
    results->placings = round_rank(round);
    return g_steal_pointer(&results);
}

void results_free(Results *results)
{
    g_clear_pointer(&results->runs, g_array_unref);
    g_clear_pointer(&results->placings, g_array_unref);
    g_clear_pointer(&results->scheduler, scheduler_free);
    g_clear_pointer(&results->ledger, ledger_free);
    g_clear_pointer(&results->contest_folder, contest_folder_free);
    arena_free(results->arena);
    g_free(results);
}

const Member *results_team(const Results *results, const Wire__Row *row)
{
    g_autofree char *login = login_fold(row->team);
    return ledger_member(results->ledger, login);
}

int64_t results_last_minute(const Wire__Row *row)
{
    int64_t minute = 0;
    for (size_t i = 0; i < row->n_cells; i++)
        minute = row->cells[i]->is_solved ? MAX(minute, row->cells[i]->solved_minute) : minute;
    return minute;
}
