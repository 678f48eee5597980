#include "broker/history/round.h"

#include "broker/audience/audience.h"
#include "broker/history/history.h"
#include "shared/base/error.h"

/* ---- Several rounds as one, whose problems are R1.A, R1.B, R2.A and so on. */

static const char *measure_of(const Round *round)
{
    Scoring scoring = round->contest->scoring;
    return scoring == SCORING_ICPC      ? "problems and penalty"
           : scoring == SCORING_RUNTIME ? "cases and time"
                                        : "points";
}

static void add_contest(Arena *arena, Wire__Contest *sum, const Wire__Contest *contest,
                        guint number)
{
    for (size_t i = 0; i < contest->n_problems; i++) {
        Wire__ProblemSummary *problem = contest->problems[i];
        g_autofree char *label = g_strdup_printf("R%u.%s", number, problem->label);
        problem->label = arena_text(arena, label);
        wire_append(arena, sum, problems, problem);
    }
    sum->name = contest->name;
    sum->scoring = contest->scoring;
    if (contest->are_rows_frozen) {
        sum->are_rows_frozen = true;
        sum->freeze_contest_ms = contest->freeze_contest_ms;
    }
    sum->gold_medals = contest->gold_medals;
    sum->silver_medals = contest->silver_medals;
    sum->bronze_medals = contest->bronze_medals;
    sum->group_winners = contest->group_winners;
}

/* The row of a team that has sent nothing in any round. */
static Wire__Row *idle_row(Arena *arena, const Round *sum)
{
    Wire__Row *row = wire_new(arena, row);
    row->is_ranked = true;
    row->time_ms = sum->idle_time_ms;
    row->n_order = ORDER_LENGTH;
    row->order = arena_alloc(arena, ORDER_LENGTH, sizeof *row->order);
    for (size_t i = 0; i < sum->contest->n_problems; i++)
        wire_append(arena, row, cells, sum->idle_cells[i]);
    return row;
}

static void add_row(Wire__Row *sum, const Wire__Row *row, const Round *round, size_t first_cell)
{
    sum->team = row->team;
    sum->name = row->name;
    sum->group = *row->group ? row->group : sum->group;
    sum->is_ranked &= row->is_ranked;
    sum->is_disqualified |= row->is_disqualified;
    sum->solved += row->solved;
    sum->penalty_min += row->penalty_min;
    sum->score += row->score;
    sum->adjustment_score += row->adjustment_score;
    sum->adjustment_min += row->adjustment_min;
    sum->time_ms += row->time_ms - round->idle_time_ms;
    for (size_t i = 0; i < row->n_cells; i++)
        sum->cells[first_cell + i] = row->cells[i];
    /* The first figure is rounded, or stands for a disqualification; the others add up. A row has
     * none before its round's start. */
    for (size_t i = 1; i < row->n_order; i++)
        sum->order[i] += row->order[i];
    if (round->contest->scoring == SCORING_RUNTIME)
        sum->order[1] = sum->time_ms;
    sum->order[0] = sum->is_disqualified                      ? INT64_MAX
                    : round->contest->scoring == SCORING_ICPC ? -(int64_t)sum->solved
                                                              : score_order(sum->score);
}

static void add_rows(Arena *arena, Round *sum, const GPtrArray *rounds)
{
    g_autoptr(GHashTable) by_login = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t first_cell = 0;
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = rounds->pdata[i];
        for (size_t j = 0; j < round->n_rows; j++) {
            g_autofree char *login = login_fold(round->rows[j]->team);
            Wire__Row *row = g_hash_table_lookup(by_login, login);
            if (!row) {
                row = idle_row(arena, sum);
                wire_append(arena, sum, rows, row);
                g_hash_table_insert(by_login, g_steal_pointer(&login), row);
            }
            add_row(row, round->rows[j], round, first_cell);
        }
        first_cell += round->contest->n_problems;
    }
}

/* Refuses rounds whose rule sets rank by different things. The sum takes over their parts. */
static Round *round_sum(Arena *arena, const GPtrArray *rounds, GError **error)
{
    Round *sum = arena_alloc(arena, 1, sizeof *sum);
    sum->contest = wire_new(arena, contest);
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = rounds->pdata[i];
        if (!g_str_equal(measure_of(round), measure_of(rounds->pdata[0]))) {
            error_set(error, ERROR_INPUT,
                      "round 1 ranks by %s, and round %u by %s; these cannot be summed",
                      measure_of(rounds->pdata[0]), i + 1, measure_of(round));
            return NULL;
        }
        add_contest(arena, sum->contest, round->contest, i + 1);
        sum->idle_time_ms += round->idle_time_ms;
        for (size_t j = 0; j < round->n_idle_cells; j++)
            wire_append(arena, sum, idle_cells, round->idle_cells[j]);
    }
    add_rows(arena, sum, rounds);
    return sum;
}

/* ---- Rounds. */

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
