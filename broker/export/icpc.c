#include "broker/export/icpc.h"

#include <inttypes.h>
#include <string.h>

#define LONGEST_ID 36

json_t *icpc_id(const char *name)
{
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.-");
    if (length > 0 && length <= LONGEST_ID && !name[length] && !strchr(".-", name[0]) &&
        name[length - 1] != '.')
        return json_string(name);
    return json_sprintf("_%.20s", digest_of(name, strlen(name)).hex);
}

json_t *icpc_time(int64_t unix_ms)
{
    if (unix_ms == CLOCK_NEVER)
        return json_null();
    char text[32];
    struct tm parts;
    strftime(text, sizeof text, "%FT%T", gmtime_r(&(time_t){unix_ms / MS_PER_S}, &parts));
    return json_sprintf("%s.%03dZ", text, (int)(unix_ms % MS_PER_S));
}

json_t *icpc_span(int64_t ms)
{
    return json_sprintf("%s%s.%03d", ms < 0 ? "-" : "", format_clock(ABS(ms)).text,
                        (int)(ABS(ms) % MS_PER_S));
}

static int64_t ruled_unix_ms(const Ledger *ledger, RulingKind kind)
{
    for (guint i = ledger->rulings->len; i-- > 0;) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->kind == kind && !ruling->is_undone)
            return ruling->at_unix_ms;
    }
    return CLOCK_NEVER;
}

static int64_t reached_unix_ms(const Results *results, int64_t contest_ms)
{
    return results->contest->now_contest_ms >= contest_ms
               ? clock_unix_ms(results->ledger->terms->clock, contest_ms)
               : CLOCK_NEVER;
}

json_t *icpc_state(const Results *results)
{
    const Wire__Contest *contest = results->contest;
    int64_t thawed_unix_ms = ruled_unix_ms(results->ledger, RULING_THAW);
    int64_t finalized_unix_ms = ruled_unix_ms(results->ledger, RULING_FINALIZE);
    bool is_over = contest->is_finalized && (contest->is_thawed || !contest->has_freeze);
    return json_pack(
        "{so so so so so so}", "started", icpc_time(reached_unix_ms(results, 0)), "frozen",
        icpc_time(reached_unix_ms(results,
                                  contest->has_freeze ? contest->freeze_contest_ms : CLOCK_NEVER)),
        "ended", icpc_time(reached_unix_ms(results, contest->duration_ms)), "thawed",
        icpc_time(thawed_unix_ms), "finalized", icpc_time(finalized_unix_ms), "end_of_updates",
        icpc_time(is_over ? results->ledger->now_unix_ms : CLOCK_NEVER));
}

bool icpc_replay(Standings *so_far, const PastRun *run)
{
    const Cell *cell = standings_cell(so_far, run->team, run->problem);
    Score before = cell->score;
    standings_record(so_far, run->team, run->problem, run->attempt);
    return cell->score != before;
}

void icpc_write_line(FILE *stream, json_t *object)
{
    /* Enough digits for any score, and too few to show that it passed through a double. */
    json_dumpf(object, stream, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(object);
}
