#include "shared/wire/board.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/wire/convert.h"

#include <stdlib.h>
#include <string.h>

static Wire__ProblemSummary *summarize(Arena *arena, const Terms *terms, uint32_t index)
{
    const Problem *problem = terms->problems->pdata[index];
    Wire__ProblemSummary *summary = wire_new(arena, problem_summary);
    summary->id = arena_text(arena, problem->id);
    summary->label = arena_text(arena, problem->label);
    summary->name = arena_text(arena, problem->name);
    summary->color = arena_text(arena, problem->color);
    summary->limits = limits_to_wire(arena, &problem->limits);
    summary->kind = problem->kind;
    summary->input_file = arena_text(arena, problem->input_file);
    summary->output_file = arena_text(arena, problem->output_file);
    summary->fixed_language = arena_text(arena, problem_fixed_language(problem));
    summary->is_withdrawn = terms->is_withdrawn[index];
    summary->full_score = problem->is_scored ? problem->root->points : 0;
    g_autoptr(GPtrArray) groups =
        problem->is_scored ? group_subtasks(problem->root) : g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        Wire__Subtask *subtask = wire_new(arena, subtask);
        subtask->name = arena_text(arena, group->name);
        subtask->full_score = group->points;
        wire_append(arena, summary, subtasks, subtask);
    }
    return summary;
}

Wire__Contest *board_contest(Arena *arena, const Terms *terms, BoardScope scope)
{
    const Settings *settings = terms->settings;
    Wire__Contest *contest = wire_new(arena, contest);
    contest->name = arena_text(arena, settings->name);
    contest->scoring = settings->scoring;
    contest->score_mode = settings->score_mode;
    contest->penalty_min = settings->penalty_min;
    contest->attempt_penalty = settings->attempt_penalty;
    contest->has_compile_error_penalty = settings->has_compile_error_penalty;
    contest->runs_per_problem = settings->runs_per_problem;
    contest->gold_medals = settings->gold_medals;
    contest->silver_medals = settings->silver_medals;
    contest->bronze_medals = settings->bronze_medals;
    contest->group_winners = settings->group_winners;
    for (guint i = 0; scope == BOARD_WITH_PROBLEMS && i < terms->problems->len; i++)
        wire_append(arena, contest, problems, summarize(arena, terms, i));
    return contest;
}

static Wire__Cell *cell_to_wire(Arena *arena, const Standings *standings, uint32_t team,
                                uint32_t problem)
{
    const Cell *cell = standings_cell(standings, team, problem);
    Wire__Cell *message = wire_new(arena, cell);
    message->rejected = cell->rejected;
    message->pending = cell->pending;
    message->is_solved = cell->is_solved;
    message->is_first = standings_is_first(standings, team, problem);
    message->solved_contest_ms = cell->solve.contest_ms;
    TimeRounding rounding = standings_terms(standings)->settings->time_rounding;
    message->solved_minute = round_solve_ms(rounding, message->solved_contest_ms) / MS_PER_MIN;
    message->has_score = cell->has_score;
    message->score = cell->score;
    message->adjustment_score = cell->adjustment;
    message->time_ms = cell->time_ms;
    message->cases_ms = arena_numbers(arena, cell->cases_ms, &message->n_cases_ms);
    return message;
}

Wire__Row *board_row(Arena *arena, const Standings *standings, uint32_t team, BoardScope scope)
{
    const Terms *terms = standings_terms(standings);
    const Account *account = terms->accounts->pdata[team];
    Wire__Row *row = wire_new(arena, row);
    row->team = arena_text(arena, account->login);
    row->name = arena_text(arena, account->name);
    row->group = arena_text(arena, account->group);
    row->is_ranked = terms_rank(terms, team);
    row->is_disqualified = terms_disqualify(terms, team);
    if (scope == BOARD_WITHOUT_PROBLEMS)
        return row;
    const Total *total = standings_total(standings, team);
    row->solved = total->solved;
    row->penalty_min = total->penalty_min;
    row->score = total->score;
    row->time_ms = total->time_ms;
    row->adjustment_score = total->adjustment_score;
    row->adjustment_min = total->adjustment_min;
    row->n_order = ORDER_LENGTH;
    row->order =
        memcpy(arena_alloc(arena, 1, sizeof total->order), total->order, sizeof total->order);
    for (uint32_t problem = 0; problem < terms->problems->len; problem++)
        wire_append(arena, row, cells, cell_to_wire(arena, standings, team, problem));
    return row;
}

GBytes *board_pack_row(const Wire__Row *row)
{
    Wire__Row cells = WIRE__ROW__INIT;
    cells.n_cells = row->n_cells;
    cells.cells = row->cells;
    g_autoptr(GBytes) packed = wire_pack(&cells);
    Wire__Row rest = *row;
    rest.n_cells = 0;
    rest.packed_cells.data = (void *)g_bytes_get_data(packed, &rest.packed_cells.len);
    Wire__Update update = WIRE__UPDATE__INIT;
    update.n_rows = 1;
    update.rows = (Wire__Row *[]){&rest};
    return wire_pack(&update);
}

void board_unpack_cells(Wire__Row *row)
{
    Wire__Row *cells = wire__row__unpack(NULL, row->packed_cells.len, row->packed_cells.data);
    g_clear_pointer(&row->packed_cells.data, free);
    row->packed_cells.len = 0;
    if (cells && row->n_cells == 0) {
        row->cells = g_steal_pointer(&cells->cells);
        row->n_cells = cells->n_cells;
        cells->n_cells = 0;
    }
    wire_free(cells);
}

Placing board_placing(const Wire__Row *row)
{
    Placing placing = {.name = row->name,
                       .group = row->group,
                       .is_ranked = row->is_ranked,
                       .has_result = row->solved > 0 || row->score > 0,
                       .item = row};
    for (size_t i = 0; i < MIN(row->n_order, ORDER_LENGTH); i++)
        placing.order[i] = row->order[i];
    return placing;
}

void board_rank(const Wire__Contest *contest, GArray *placings)
{
    Awards awards = {.medals = {[MEDAL_GOLD] = contest->gold_medals,
                                [MEDAL_SILVER] = contest->silver_medals,
                                [MEDAL_BRONZE] = contest->bronze_medals},
                     .group_winners = contest->group_winners};
    ranking_sort(placings);
    /* Frozen standings would name the wrong winners. */
    ranking_award(placings, contest->are_rows_frozen ? &(Awards){0} : &awards);
}

static bool refuse_group(const GArray *placings, const char *group, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < placings->len; i++) {
        const char *name = g_array_index(placings, Placing, i).group;
        if (*name && g_hash_table_add(seen, login_fold(name)))
            g_ptr_array_add(names, (void *)name);
    }
    g_autofree char *choices = text_list_choices((const char **)names->pdata, names->len);
    return error_set(error, ERROR_INPUT, "no team is in the group \"%s\"; %s%s", group,
                     names->len ? "choose " : "the roster has no groups", choices);
}

bool board_keep_group(GArray *placings, const char *group, GError **error)
{
    guint kept = 0;
    for (guint i = 0; i < placings->len; i++)
        if (logins_match(g_array_index(placings, Placing, i).group, group))
            g_array_index(placings, Placing, kept++) = g_array_index(placings, Placing, i);
    if (kept == 0)
        return refuse_group(placings, group, error);
    g_array_set_size(placings, kept);
    return true;
}

Score board_adjustment(Scoring scoring, const Wire__Row *row)
{
    if (scoring != SCORING_ICPC)
        return row->adjustment_score;
    /* The figure comes from the link, so it must not overflow. */
    return POINTS(CLAMP(row->adjustment_min, INT32_MIN, INT32_MAX));
}

bool board_has_adjustments(Scoring scoring, const GArray *placings)
{
    for (guint i = 0; i < placings->len; i++)
        if (board_adjustment(scoring, g_array_index(placings, Placing, i).item))
            return true;
    return false;
}

Figure board_adjustment_text(Scoring scoring, const Wire__Row *row)
{
    Score adjustment = board_adjustment(scoring, row);
    Figure text = {"."};
    /* Without its unit, "+2" would read as a solved problem. */
    if (adjustment)
        g_snprintf(text.text, sizeof text.text, "%s%s", format_score_change(adjustment).text,
                   scoring == SCORING_ICPC ? "m" : "");
    return text;
}

Figure board_cell_text(Scoring scoring, const Wire__Cell *cell)
{
    Figure text = {"."};
    if (scoring != SCORING_ICPC && (cell->has_score || cell->pending))
        g_snprintf(text.text, sizeof text.text, "%s%s",
                   cell->has_score ? format_score(cell->score).text : "", cell->pending ? "?" : "");
    else if (cell->is_solved)
        g_snprintf(text.text, sizeof text.text, "+%.0u", cell->rejected); /* Which omits a 0. */
    else if (cell->pending)
        g_snprintf(text.text, sizeof text.text, "?%u", cell->pending);
    else if (cell->rejected)
        g_snprintf(text.text, sizeof text.text, "-%u", cell->rejected);
    return text;
}
