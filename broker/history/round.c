#include "broker/history/round.h"

#include "broker/audience/audience.h"
#include "broker/history/history.h"
#include "broker/history/round_sum.h"

static void add_idle_cells(Arena *arena, Round *round, const Terms *terms)
{
    g_autoptr(Standings) empty = standings_new(terms, STANDINGS_TRUE);
    for (uint32_t problem = 0; problem < round->contest->n_problems; problem++) {
        Wire__Cell *cell = wire_new(arena, cell);
        cell->time_ms = terms->accounts->len ? standings_cell(empty, 0, problem)->time_ms : 0;
        round->idle_time_ms += cell->time_ms;
        wire_append(arena, round, idle_cells, cell);
    }
}

/* A history is of a contest that has been played to its end, so its problems are no secret. */
static Round *round_of_history(Arena *arena, const Standings *standings, StandingsView view)
{
    const Terms *terms = standings_terms(standings);
    int64_t hidden_from_contest_ms = clock_hidden_from_contest_ms(terms->clock);
    Round *round = arena_alloc(arena, 1, sizeof *round);
    round->contest = board_contest(arena, terms, BOARD_WITH_PROBLEMS);
    add_idle_cells(arena, round, terms);
    if (view == STANDINGS_PUBLIC && terms->settings->duration_ms >= hidden_from_contest_ms) {
        round->contest->are_rows_frozen = true;
        round->contest->freeze_contest_ms = hidden_from_contest_ms;
    }
    for (uint32_t team = 0; team < terms->accounts->len; team++)
        if (((const Account *)terms->accounts->pdata[team])->role == ROLE_TEAM)
            wire_append(arena, round, rows, board_row(arena, standings, team, BOARD_WITH_PROBLEMS));
    return round;
}

static Round *load_history(Arena *arena, RoundSource source, StandingsView view, GError **error)
{
    g_autoptr(History) history = history_load(source.folder, source.history, error);
    if (!history)
        return NULL;
    g_autoptr(GPtrArray) rulings = rulings_new();
    g_autoptr(Terms) terms =
        terms_new(history->settings, history->accounts, history->problems, rulings);
    g_autoptr(Standings) standings = history_score(history, terms, view);
    return round_of_history(arena, standings, view);
}

static Round *round_seen_by(const Audience *audience)
{
    const Wire__Look look = WIRE__LOOK__INIT;
    const Standings *standings = audience_standings(audience, &look);
    Round *round = arena_alloc(audience->arena, 1, sizeof *round);
    round->contest = audience_contest(audience, &look);
    add_idle_cells(audience->arena, round, audience->ledger->terms);
    for (uint32_t team = 0; team < audience->ledger->members->len; team++) {
        Wire__Row *row = audience_row(audience, standings, team);
        if (row)
            wire_append(audience->arena, round, rows, row);
    }
    return round;
}

static Round *load_store(Arena *arena, const char *folder, StandingsView view, GError **error)
{
    g_autoptr(ContestFolder) contest_folder = contest_folder_view(folder, error);
    g_autoptr(Ledger) ledger = contest_folder ? ledger_load(contest_folder, error) : NULL;
    if (!ledger)
        return NULL;
    g_autoptr(Scheduler) scheduler = scheduler_new(ledger);
    return round_seen_by(&(Audience){arena, ledger, scheduler, audience_reader(view)});
}

Round *rounds_load(Arena *arena, const GArray *sources, StandingsView view, GError **error)
{
    g_autoptr(GPtrArray) rounds = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        RoundSource source = g_array_index(sources, RoundSource, i);
        Round *round = source.history ? load_history(arena, source, view, error)
                                      : load_store(arena, source.folder, view, error);
        if (!round)
            return NULL;
        g_ptr_array_add(rounds, round);
    }
    return rounds->len == 1 ? rounds->pdata[0] : round_sum(arena, rounds, error);
}

GArray *round_rank(const Round *round)
{
    GArray *placings = g_array_new(false, false, sizeof(Placing));
    for (size_t i = 0; i < round->n_rows; i++) {
        Placing placing = board_placing(round->rows[i]);
        g_array_append_val(placings, placing);
    }
    board_rank(round->contest, placings);
    return placings;
}
