/* Most problems solved, then least penalty, then the earliest last solve. */
#include "shared/base/units.h"
#include "shared/scoring/rules.h"

static Cell icpc_cell(const Settings *settings, const Attempt *attempts, size_t count)
{
    Cell cell = {0};
    for (size_t i = 0; i < count && !cell.is_solved; i++) {
        Verdict verdict = attempts[i].verdict;
        if (verdict == VERDICT_AC) {
            cell.is_solved = true;
            cell.solved_contest_ms = attempts[i].contest_ms;
        } else if (verdict_is_pending(verdict)) {
            cell.pending++;
        } else if (verdict != VERDICT_CE || settings->has_compile_error_penalty) {
            cell.rejected++;
        }
    }
    return cell;
}

static int64_t round_solve_ms(TimeRounding rounding, int64_t contest_ms)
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

static Total icpc_total(const Settings *settings, const Cell *cells, size_t count)
{
    Total total = {0};
    int64_t penalty_ms = 0;
    int64_t last_solve_ms = 0;
    for (size_t i = 0; i < count; i++) {
        if (!cells[i].is_solved)
            continue;
        int64_t solve_ms = round_solve_ms(settings->time_rounding, cells[i].solved_contest_ms);
        total.solved++;
        penalty_ms += solve_ms + cells[i].rejected * settings->penalty_min * MS_PER_MIN;
        last_solve_ms = MAX(last_solve_ms, solve_ms);
    }
    total.penalty_min = penalty_ms / MS_PER_MIN;
    total.order[0] = -(int64_t)total.solved;
    total.order[1] = total.penalty_min;
    total.order[2] = settings->tie_break == TIE_BREAK_LAST_SOLVE ? last_solve_ms / MS_PER_MIN : 0;
    return total;
}

const Rules icpc_rules = {.cell = icpc_cell, .total = icpc_total};
