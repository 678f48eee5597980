#include "shared/scoring/rules.h"

Moment attempt_moment(const Attempt *attempt)
{
    return (Moment){attempt->contest_ms, attempt->run};
}

bool moment_is_earlier(Moment a, Moment b)
{
    if (!a.run || !b.run)
        return a.run != 0;
    return a.contest_ms != b.contest_ms ? a.contest_ms < b.contest_ms : a.run < b.run;
}

int64_t score_order(Score score)
{
    const Score step = SCORE_PER_POINT / 1000;
    return -((score + (score < 0 ? -step : step) / 2) / step);
}

void sheet_tell(const Sheet *sheet, const Attempt *attempt, const char *format, ...)
{
    if (!sheet->story)
        return;
    if (attempt)
        g_string_append_printf(sheet->story, "Run %u at %s, %s: ", attempt->run,
                               format_clock(attempt->contest_ms).text,
                               verdict_words(attempt->verdict));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(sheet->story, format, arguments);
    va_end(arguments);
    g_string_append(sheet->story, ".\n");
}

bool sheet_passes_over(const Sheet *sheet, const Attempt *attempt, Cell *cell)
{
    bool is_pending = verdict_is_pending(attempt->verdict);
    bool is_free = attempt->verdict == VERDICT_CE && !sheet->settings->has_compile_error_penalty;
    if (is_pending)
        cell_count_pending(cell, attempt);
    if (is_pending || is_free)
        sheet_tell(sheet, attempt,
                   is_pending ? "counts for nothing until it has a verdict" : "costs nothing");
    return is_pending || is_free;
}

void cell_count_pending(Cell *cell, const Attempt *attempt)
{
    cell->pending++;
    if (moment_is_earlier(attempt_moment(attempt), cell->first_pending))
        cell->first_pending = attempt_moment(attempt);
}

void cell_count(Cell *cell, const Attempt *attempt)
{
    if (attempt->verdict != VERDICT_AC || cell->is_solved) {
        cell->rejected++;
        return;
    }
    cell->is_solved = true;
    cell->solve = attempt_moment(attempt);
}

Score problem_full_score(const Problem *problem)
{
    return problem->root && problem->root->points ? problem->root->points : POINTS(100);
}

Score attempt_score(const Attempt *attempt, const Problem *problem)
{
    if (attempt->has_score)
        return attempt->score;
    return attempt->verdict == VERDICT_AC ? problem_full_score(problem) : 0;
}

Score score_with_surplus(const Problem *problem, Score score, Score surplus)
{
    if (problem->root && !problem->root->points)
        return score + surplus;
    return MAX(score, MIN(score + surplus, problem_full_score(problem)));
}

void total_by_score(const Settings *settings, const Cell *cells, size_t count, Total *total)
{
    for (size_t i = 0; i < count; i++) {
        total->solved += cells[i].is_solved;
        total->score += cells[i].score;
    }
    total->order[0] = score_order(total->score);
}
