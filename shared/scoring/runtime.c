/* Most cases passed, then least total time. A case that failed, or was never tried, costs a fixed
 * time. A team's best whole run counts. */
#include "shared/scoring/rules.h"

typedef struct {
    uint32_t passed;
    int64_t time_ms;
} Speed;

uint32_t cases_granted(const Attempt *attempt, uint32_t count)
{
    if (!attempt->has_score)
        return attempt->verdict == VERDICT_AC ? count : 0;
    return (uint32_t)CLAMP(attempt->score / SCORE_PER_POINT, 0, count);
}

/* A case with no time is as slow as a failure. */
static Speed speed_of(const Problem *problem, const Attempt *attempt)
{
    int64_t failed_case_ms =
        problem->runner ? problem->runner->failed_case_ms : problem->limits.time_ms;
    const GArray *cases_ms = attempt ? attempt->parts : NULL;
    uint32_t count = cases_ms ? cases_ms->len : problem->tests->len;
    Speed speed = {0};
    if (attempt)
        speed.passed = cases_ms ? (uint32_t)(attempt->surplus / SCORE_PER_POINT)
                                : cases_granted(attempt, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t time_ms = cases_ms ? g_array_index(cases_ms, int64_t, i) : CASE_FAILED;
        speed.passed += time_ms != CASE_FAILED;
        speed.time_ms += time_ms == CASE_FAILED ? failed_case_ms : time_ms;
    }
    return speed;
}

static Cell runtime_cell(const Sheet *sheet)
{
    Cell cell = {0};
    Speed best = speed_of(sheet->problem, NULL);
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        if (sheet_passes_over(sheet, attempt, &cell))
            continue;
        Speed speed = speed_of(sheet->problem, attempt);
        sheet_tell(sheet, attempt, "%u cases in %s", speed.passed,
                   format_seconds(speed.time_ms).text);
        cell_count(&cell, attempt);
        if (!cell.has_score || speed.passed > best.passed ||
            (speed.passed == best.passed && speed.time_ms < best.time_ms)) {
            best = speed;
            cell.cases_ms = attempt->parts;
        }
        cell.has_score = true;
    }
    cell.score = POINTS(best.passed);
    cell.time_ms = best.time_ms;
    sheet_tell(sheet, NULL, "The best run counts: %u cases in %s, failed cases included",
               best.passed, format_seconds(best.time_ms).text);
    return cell;
}

static void runtime_total(const Settings *settings, const Cell *cells, size_t count, Total *total)
{
    total_by_score(settings, cells, count, total);
    for (size_t i = 0; i < count; i++)
        total->time_ms += cells[i].time_ms;
    total->order[1] = total->time_ms;
}

const Rules runtime_rules = {.cell = runtime_cell, .total = runtime_total};
