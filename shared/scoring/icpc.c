/* Most problems solved, then least penalty, then the earliest last solve. */
#include "shared/scoring/rules.h"

#include <inttypes.h>

int64_t round_solve_ms(TimeRounding rounding, int64_t contest_ms)
{
    switch (rounding) {
    case ROUNDING_SUM_THEN_FLOOR:
        return contest_ms;
    case ROUNDING_CEIL:
        contest_ms += MS_PER_MIN - 1;
        break;
    case ROUNDING_NEAREST:
        contest_ms += MS_PER_MIN / 2;
        break;
    case ROUNDING_FLOOR:
        break;
    }
    return contest_ms / MS_PER_MIN * MS_PER_MIN;
}

static void tell_penalty(const Sheet *sheet, const Cell *cell)
{
    const Settings *settings = sheet->settings;
    int64_t solve_ms = round_solve_ms(settings->time_rounding, cell->solve.contest_ms);
    int64_t solve_min = solve_ms / MS_PER_MIN;
    if (!cell->is_solved)
        sheet_tell(sheet, NULL, "Not solved, so no penalty");
    else
        sheet_tell(sheet, NULL,
                   "Penalty: minute %" PRId64 " + %u rejected x %" PRId64 " = %" PRId64 " min%s",
                   solve_min, cell->rejected, settings->penalty_min,
                   solve_min + cell->rejected * settings->penalty_min,
                   solve_ms % MS_PER_MIN ? ", and the seconds add up with those of other problems"
                                         : "");
}

static Cell icpc_cell(const Sheet *sheet)
{
    Cell cell = {0};
    for (size_t i = 0; i < sheet->count; i++) {
        const Attempt *attempt = &sheet->attempts[i];
        if (cell.is_solved) {
            sheet_tell(sheet, attempt, "came after the solving run");
        } else if (!sheet_passes_over(sheet, attempt, &cell)) {
            cell_count(&cell, attempt);
            sheet_tell(sheet, attempt, cell.is_solved ? "solves the problem" : "a rejected try");
        }
    }
    tell_penalty(sheet, &cell);
    return cell;
}

static void icpc_total(const Settings *settings, const Cell *cells, size_t count, Total *total)
{
    int64_t penalty_ms = 0;
    int64_t last_solve_ms = 0;
    for (size_t i = 0; i < count; i++) {
        if (!cells[i].is_solved)
            continue;
        int64_t solve_ms = round_solve_ms(settings->time_rounding, cells[i].solve.contest_ms);
        total->solved++;
        penalty_ms += solve_ms + cells[i].rejected * settings->penalty_min * MS_PER_MIN;
        last_solve_ms = MAX(last_solve_ms, solve_ms);
    }
    total->penalty_min += penalty_ms / MS_PER_MIN;
    total->order[0] = -(int64_t)total->solved;
    total->order[1] = total->penalty_min;
    total->order[2] = settings->tie_break == TIE_BREAK_LAST_SOLVE ? last_solve_ms / MS_PER_MIN : 0;
}

const Rules icpc_rules = {.cell = icpc_cell, .total = icpc_total};
