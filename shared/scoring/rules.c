#include "shared/scoring/rules.h"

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
    cell->pending += is_pending;
    if (is_pending || is_free)
        sheet_tell(sheet, attempt,
                   is_pending ? "counts for nothing until it has a verdict" : "costs nothing");
    return is_pending || is_free;
}

void cell_count(Cell *cell, const Attempt *attempt)
{
    if (attempt->verdict != VERDICT_AC || cell->is_solved) {
        cell->rejected++;
        return;
    }
    cell->is_solved = true;
    cell->solved_contest_ms = attempt->contest_ms;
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

void total_by_score(const Settings *settings, const Cell *cells, size_t count, Total *total)
{
    for (size_t i = 0; i < count; i++) {
        total->solved += cells[i].is_solved;
        total->score += cells[i].score;
    }
    total->order[0] = -total->score;
}
