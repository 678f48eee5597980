#include "shared/scoring/standings.h"

#include <string.h>

static const Rules *const rule_sets[] = {
    [SCORING_ICPC] = &icpc_rules,       [SCORING_IOI] = &ioi_rules,
    [SCORING_KIROV] = &kirov_rules,     [SCORING_OLYMPIAD] = &olympiad_rules,
    [SCORING_RUNTIME] = &runtime_rules,
};

/* The earliest run that solves a problem, or may yet. */
typedef struct {
    uint32_t team;
    Moment moment;
    bool has_solved;
} Contender;

struct Standings {
    const Terms *terms;
    const Rules *rules;
    uint32_t team_count;
    uint32_t problem_count;
    int64_t hidden_from_contest_ms;

    GArray **attempts; /* For each cell, in order of time; NULL until there is one. */
    Cell *cells;
    Total *totals;
    Contender *contenders;
    uint64_t revision;
    uint64_t *row_revisions;
};

static size_t cell_index(const Standings *standings, uint32_t team, uint32_t problem)
{
    return (size_t)team * standings->problem_count + problem;
}

static bool is_shown(const Standings *standings, const Ruling *ruling)
{
    return clock_contest_ms(standings->terms->clock, ruling->at_unix_ms) <
           standings->hidden_from_contest_ms;
}

static void adjust_cell(const Standings *standings, uint32_t team, const Sheet *sheet, Cell *cell)
{
    const GPtrArray *rulings = standings->terms->team_rulings[team];
    for (guint i = 0; rulings && i < rulings->len; i++) {
        const Ruling *ruling = rulings->pdata[i];
        if (ruling->kind == RULING_POINTS && g_strcmp0(ruling->problem, sheet->problem->id) == 0 &&
            is_shown(standings, ruling))
            cell->adjustment += ruling->amount;
    }
    if (!cell->adjustment)
        return;
    cell->score += cell->adjustment;
    cell->has_score = true;
    sheet_tell(sheet, NULL, "With the jury's %s, the cell has %s",
               format_score_change(cell->adjustment).text, format_score(cell->score).text);
}

static Cell compute_cell(const Standings *standings, uint32_t team, uint32_t problem,
                         GString *story)
{
    const Terms *terms = standings->terms;
    const GArray *attempts = standings->attempts[cell_index(standings, team, problem)];
    Sheet sheet = {terms->settings, terms->problems->pdata[problem],
                   attempts ? &g_array_index(attempts, Attempt, 0) : NULL,
                   attempts ? attempts->len : 0, story};
    if (terms->is_withdrawn[problem])
        return (Cell){0};
    Cell cell = standings->rules->cell(&sheet);
    adjust_cell(standings, team, &sheet, &cell);
    return cell;
}

static Total compute_total(const Standings *standings, uint32_t team)
{
    const Terms *terms = standings->terms;
    const GPtrArray *rulings = terms->team_rulings[team];
    Total total = {0};
    for (guint i = 0; rulings && i < rulings->len; i++) {
        const Ruling *ruling = rulings->pdata[i];
        if (!is_shown(standings, ruling))
            continue;
        total.adjustment_min += ruling->kind == RULING_PENALTY ? ruling->amount : 0;
        if (ruling->kind == RULING_POINTS && !ruling->problem)
            total.adjustment_score += ruling->amount;
    }
    total.penalty_min = total.adjustment_min;
    total.score = total.adjustment_score;
    standings->rules->total(terms->settings, standings_cell(standings, team, 0),
                            standings->problem_count, &total);
    if (terms_disqualify(terms, team))
        total.order[0] = INT64_MAX;
    return total;
}

Standings *standings_new(const Terms *terms, StandingsView view)
{
    size_t cell_count = (size_t)terms->accounts->len * terms->problems->len;
    Standings *standings = g_new(Standings, 1);
    *standings = (Standings){
        .terms = terms,
        .rules = rule_sets[terms->settings->scoring],
        .team_count = terms->accounts->len,
        .problem_count = terms->problems->len,
        .hidden_from_contest_ms =
            view == STANDINGS_PUBLIC ? clock_hidden_from_contest_ms(terms->clock) : CLOCK_NEVER,
        .attempts = g_new0(GArray *, cell_count),
        .cells = g_new(Cell, cell_count + 1),
        .totals = g_new(Total, terms->accounts->len),
        .contenders = g_new0(Contender, terms->problems->len),
        .revision = 1,
        .row_revisions = g_new(uint64_t, terms->accounts->len),
    };
    for (uint32_t team = 0; team < standings->team_count; team++) {
        /* With no runs yet, only rulings make a row differ from the one before it. */
        bool is_alike = team > 0 && !terms->team_rulings[team] && !terms->team_rulings[team - 1];
        for (uint32_t problem = 0; problem < standings->problem_count; problem++)
            standings->cells[cell_index(standings, team, problem)] =
                is_alike ? *standings_cell(standings, team - 1, problem)
                         : compute_cell(standings, team, problem, NULL);
        standings->totals[team] = compute_total(standings, team);
        standings->row_revisions[team] = standings->revision;
    }
    return standings;
}

const Terms *standings_terms(const Standings *standings)
{
    return standings->terms;
}

void standings_free(Standings *standings)
{
    for (size_t i = 0; i < (size_t)standings->team_count * standings->problem_count; i++)
        g_clear_pointer(&standings->attempts[i], g_array_unref);
    g_free(standings->attempts);
    g_free(standings->cells);
    g_free(standings->totals);
    g_free(standings->contenders);
    g_free(standings->row_revisions);
    g_free(standings);
}

static void put_in_order(GArray *attempts, Attempt attempt)
{
    guint place = attempts->len;
    while (place > 0 &&
           moment_is_earlier(attempt_moment(&attempt),
                             attempt_moment(&g_array_index(attempts, Attempt, place - 1))))
        place--;
    if (place > 0 && g_array_index(attempts, Attempt, place - 1).run == attempt.run)
        g_array_index(attempts, Attempt, place - 1) = attempt;
    else
        g_array_insert_val(attempts, place, attempt);
}

static void contend(const Standings *standings, uint32_t team, uint32_t problem, Contender *best)
{
    const Cell *cell = standings_cell(standings, team, problem);
    bool has_solved = moment_is_earlier(cell->solve, cell->first_pending);
    Moment moment = has_solved ? cell->solve : cell->first_pending;
    if (moment_is_earlier(moment, best->moment) && terms_rank(standings->terms, team))
        *best = (Contender){team, moment, has_solved};
}

static Contender find_contender(const Standings *standings, uint32_t problem)
{
    Contender best = {0};
    for (uint32_t team = 0; team < standings->team_count; team++)
        contend(standings, team, problem, &best);
    return best;
}

static void note_change(Standings *standings, uint32_t team)
{
    standings->row_revisions[team] = ++standings->revision;
}

static void update_first_to_solve(Standings *standings, uint32_t team, uint32_t problem)
{
    Contender before = standings->contenders[problem];
    Contender after = before;
    if (before.team == team)
        after = find_contender(standings, problem);
    else
        contend(standings, team, problem, &after);
    standings->contenders[problem] = after;
    if (before.has_solved && after.has_solved && before.team == after.team)
        return;
    if (before.has_solved)
        note_change(standings, before.team);
    if (after.has_solved)
        note_change(standings, after.team);
}

static bool cells_look_alike(const Cell *a, const Cell *b)
{
    return a->rejected == b->rejected && a->pending == b->pending && a->is_solved == b->is_solved &&
           a->solve.contest_ms == b->solve.contest_ms && a->has_score == b->has_score &&
           a->score == b->score && a->adjustment == b->adjustment && a->time_ms == b->time_ms &&
           a->cases_ms == b->cases_ms;
}

bool standings_enter(Standings *standings, uint32_t team, uint32_t problem, Attempt attempt)
{
    const Terms *terms = standings->terms;
    bool is_hidden = attempt.contest_ms >= standings->hidden_from_contest_ms;
    if (!terms_count(terms, team, attempt.contest_ms) || terms->is_withdrawn[problem] ||
        (!is_hidden && terms_ignore(terms, attempt.run)))
        return false;
    /* Which of a team's runs is judged in full depends on its hidden ones. */
    if (terms->settings->scoring == SCORING_OLYMPIAD && attempt.has_score &&
        standings->hidden_from_contest_ms != CLOCK_NEVER)
        attempt =
            (Attempt){.run = attempt.run, .contest_ms = attempt.contest_ms, .verdict = VERDICT_AC};
    /* Hidden verdicts never enter these standings, so nothing derived from them can leak one. */
    attempt = is_hidden ? (Attempt){.run = attempt.run, .contest_ms = attempt.contest_ms}
                        : terms_override(terms, problem, attempt);

    size_t index = cell_index(standings, team, problem);
    if (!standings->attempts[index])
        standings->attempts[index] = g_array_new(false, false, sizeof(Attempt));
    put_in_order(standings->attempts[index], attempt);
    return true;
}

void standings_settle(Standings *standings)
{
    for (uint32_t team = 0; team < standings->team_count; team++) {
        for (uint32_t problem = 0; problem < standings->problem_count; problem++) {
            size_t index = cell_index(standings, team, problem);
            if (standings->attempts[index])
                standings->cells[index] = compute_cell(standings, team, problem, NULL);
        }
        standings->totals[team] = compute_total(standings, team);
    }
    for (uint32_t problem = 0; problem < standings->problem_count; problem++)
        standings->contenders[problem] = find_contender(standings, problem);
}

void standings_record(Standings *standings, uint32_t team, uint32_t problem, Attempt attempt)
{
    if (!standings_enter(standings, team, problem, attempt))
        return;
    Cell *cell = &standings->cells[cell_index(standings, team, problem)];
    Cell before = *cell;
    *cell = compute_cell(standings, team, problem, NULL);
    update_first_to_solve(standings, team, problem);
    if (cells_look_alike(cell, &before))
        return;
    standings->totals[team] = compute_total(standings, team);
    note_change(standings, team);
}

const Total *standings_total(const Standings *standings, uint32_t team)
{
    return &standings->totals[team];
}

const Cell *standings_cell(const Standings *standings, uint32_t team, uint32_t problem)
{
    return &standings->cells[cell_index(standings, team, problem)];
}

const GArray *standings_attempts(const Standings *standings, uint32_t team, uint32_t problem)
{
    return standings->attempts[cell_index(standings, team, problem)];
}

bool standings_is_first(const Standings *standings, uint32_t team, uint32_t problem)
{
    const Contender *contender = &standings->contenders[problem];
    return contender->team == team && contender->has_solved;
}

char *standings_explain(const Standings *standings, uint32_t team, uint32_t problem)
{
    GString *story = g_string_new(NULL);
    compute_cell(standings, team, problem, story);
    if (standings_is_first(standings, team, problem))
        g_string_append(story, "It was the first to solve the problem.\n");
    return g_string_free(story, false);
}

GArray *standings_rank(const Standings *standings)
{
    GArray *placings = g_array_new(false, false, sizeof(Placing));
    for (uint32_t team = 0; team < standings->team_count; team++) {
        const Account *account = standings->terms->accounts->pdata[team];
        Placing placing = {.name = account->name,
                           .is_ranked = terms_rank(standings->terms, team),
                           .item = GUINT_TO_POINTER(team)};
        memcpy(placing.order, standings->totals[team].order, sizeof placing.order);
        if (account->role == ROLE_TEAM)
            g_array_append_val(placings, placing);
    }
    ranking_sort(placings);
    return placings;
}

static bool rows_look_alike(const Standings *a, const Standings *b, uint32_t team)
{
    const Total *left = &a->totals[team];
    const Total *right = &b->totals[team];
    bool is_alike = memcmp(left->order, right->order, sizeof left->order) == 0 &&
                    left->penalty_min == right->penalty_min && left->score == right->score &&
                    left->adjustment_min == right->adjustment_min &&
                    left->adjustment_score == right->adjustment_score &&
                    terms_disqualify(a->terms, team) == terms_disqualify(b->terms, team);
    for (uint32_t problem = 0; is_alike && problem < a->problem_count; problem++)
        is_alike =
            cells_look_alike(standings_cell(a, team, problem), standings_cell(b, team, problem)) &&
            standings_is_first(a, team, problem) == standings_is_first(b, team, problem);
    return is_alike;
}

void standings_succeed(Standings *standings, const Standings *earlier)
{
    standings->revision = earlier->revision;
    for (uint32_t team = 0; team < standings->team_count; team++) {
        if (team < earlier->team_count && rows_look_alike(standings, earlier, team))
            standings->row_revisions[team] = earlier->row_revisions[team];
        else
            note_change(standings, team);
    }
}

uint64_t standings_revision(const Standings *standings)
{
    return standings->revision;
}

uint64_t standings_row_revision(const Standings *standings, uint32_t team)
{
    return standings->row_revisions[team];
}
