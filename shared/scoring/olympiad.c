/* During the round a run is tried on the samples, which gives it a verdict but no score. Afterwards
 * each team's last run that passed them is judged in full, and that score counts. */
#include "shared/scoring/rules.h"

static Cell olympiad_cell(const Sheet *sheet)
{
    Cell cell = {0};
    const Attempt *last = NULL;
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        if (sheet_passes_over(sheet, attempt, &cell))
            continue;
        bool has_passed = attempt_passed_samples(attempt);
        sheet_tell(sheet, attempt, has_passed ? "passed the samples" : "did not pass the samples");
        cell.rejected += !has_passed;
        last = has_passed ? attempt : last;
    }
    if (!last) {
        sheet_tell(sheet, NULL, "No run has passed the samples: 0 points");
    } else if (!last->has_score) {
        cell_count_pending(&cell, last);
        sheet_tell(sheet, NULL, "Run %u will be judged in full after the end", last->run);
    } else {
        cell_count(&cell, last);
        cell.has_score = true;
        cell.score = last->score;
        sheet_tell(sheet, NULL, "Run %u, the last of those, counts: %s points", last->run,
                   format_score(last->score).text);
    }
    return cell;
}

bool attempt_passed_samples(const Attempt *attempt)
{
    return attempt->verdict == VERDICT_AC || (attempt->has_score && attempt->verdict != VERDICT_CE);
}

const Rules olympiad_rules = {.cell = olympiad_cell, .total = total_by_score};
