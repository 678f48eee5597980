/* A run's points, less a penalty for each earlier attempt; the best run counts. */
#include "shared/scoring/rules.h"

static Cell kirov_cell(const Sheet *sheet)
{
    Cell cell = {0};
    uint32_t earlier = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        if (sheet_passes_over(sheet, attempt, &cell))
            continue;
        Score penalty = POINTS(sheet->settings->attempt_penalty) * earlier;
        Score earned = attempt_score(attempt, sheet->problem);
        Score score = MAX(earned - penalty, 0);
        sheet_tell(sheet, attempt, "%s points, less %s for %u earlier, is %s",
                   format_score(earned).text, format_score(penalty).text, earlier,
                   format_score(score).text);
        earlier++;
        cell_count(&cell, attempt);
        cell.score = MAX(cell.score, score);
        cell.has_score = true;
    }
    sheet_tell(sheet, NULL, "The best run counts: %s points", format_score(cell.score).text);
    return cell;
}

const Rules kirov_rules = {.cell = kirov_cell, .total = total_by_score};
