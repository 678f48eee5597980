/* Points: of each subtask's best run, of the best run, or of the last that compiled. */
#include "shared/scoring/rules.h"

static Score sum_of_best_subtasks(const Sheet *sheet)
{
    g_autoptr(GArray) best = g_array_new(false, true, sizeof(Score));
    for (size_t i = 0; i < sheet->count; i++) {
        const GArray *parts = sheet->attempts[i].parts;
        if (!parts || verdict_is_pending(sheet->attempts[i].verdict))
            continue;
        g_array_set_size(best, MAX(best->len, parts->len));
        for (guint j = 0; j < parts->len; j++)
            g_array_index(best, Score, j) =
                MAX(g_array_index(best, Score, j), g_array_index(parts, Score, j));
    }
    Score sum = 0;
    for (guint j = 0; j < best->len; j++) {
        sheet_tell(sheet, NULL, "Subtask %u at its best: %s", j + 1,
                   format_score(g_array_index(best, Score, j)).text);
        sum += g_array_index(best, Score, j);
    }
    return sum;
}

static Score add_surpluses(const Sheet *sheet, Score score)
{
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        Score raised = score_with_surplus(sheet->problem, score, attempt->surplus);
        if (attempt->surplus)
            sheet_tell(sheet, NULL, "The jury gave run %u more than its subtasks, which adds %s",
                       attempt->run, format_score(raised - score).text);
        score = raised;
    }
    return score;
}

static void count_attempt(const Sheet *sheet, const Attempt *attempt, Cell *cell)
{
    bool replaces = sheet->settings->score_mode == SCORE_MODE_LAST || !cell->has_score;
    Score score = attempt_score(attempt, sheet->problem);
    sheet_tell(sheet, attempt, "%s points", format_score(score).text);
    if (replaces && cell->is_solved && attempt->verdict != VERDICT_AC) {
        cell->rejected++;
        cell->is_solved = false;
        cell->solve = (Moment){0};
    }
    cell_count(cell, attempt);
    cell->score = replaces ? score : MAX(cell->score, score);
    cell->has_score = true;
}

static Cell ioi_cell(const Sheet *sheet)
{
    ScoreMode mode = sheet->settings->score_mode;
    Cell cell = {0};
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        if (attempt->verdict == VERDICT_CE)
            sheet_tell(sheet, attempt, "costs nothing");
        else if (!sheet_passes_over(sheet, attempt, &cell))
            count_attempt(sheet, attempt, &cell);
    }
    /* A run may have a score and no subtasks, so the best whole run may still win. */
    Score combined =
        mode == SCORE_MODE_BEST_SUBTASKS ? add_surpluses(sheet, sum_of_best_subtasks(sheet)) : 0;
    cell.score = combined > 0 ? MAX(cell.score, combined) : cell.score;
    static const char *const sources[] = {[SCORE_MODE_BEST_SUBTASKS] = "Each subtask's best",
                                          [SCORE_MODE_BEST] = "The best run",
                                          [SCORE_MODE_LAST] = "The last run that compiled"};
    sheet_tell(sheet, NULL, "%s counts: %s points", sources[mode], format_score(cell.score).text);
    return cell;
}

const Rules ioi_rules = {.cell = ioi_cell, .total = total_by_score};
