#include "shared/contest/clock.h"

#include "shared/base/error.h"

const char *const clock_change_names[CLOCK_CHANGE_COUNT] = {
    [CLOCK_START] = "start",
    [CLOCK_FREEZE] = "freeze",
    [CLOCK_THAW] = "thaw",
};

Clock clock_from_settings(const Settings *settings)
{
    int64_t freeze_contest_ms = settings->duration_ms - settings->freeze_duration_ms;
    return (Clock){
        .start_unix_ms = settings->start_unix_ms ? settings->start_unix_ms : CLOCK_NEVER,
        .duration_ms = settings->duration_ms,
        .freeze_contest_ms = settings->freeze_duration_ms ? freeze_contest_ms : CLOCK_NEVER,
    };
}

static const char *objection(const Clock *clock, ClockChange change, Phase phase)
{
    if (change == CLOCK_START)
        return phase == PHASE_BEFORE ? NULL : "the contest has already started";
    if (phase == PHASE_BEFORE)
        return "the contest has not started";
    if (change == CLOCK_FREEZE && phase == PHASE_FROZEN)
        return "the standings are already frozen";
    if (change == CLOCK_FREEZE)
        return phase == PHASE_RUNNING ? NULL : "the contest is over";
    if (clock_hidden_from_contest_ms(clock) == CLOCK_NEVER)
        return "the standings are not frozen";
    return phase == PHASE_ENDED ? NULL : "the contest is still running; thaw it after the end";
}

bool clock_allows(const Clock *clock, ClockChange change, int64_t now_unix_ms, GError **error)
{
    const char *reason = objection(clock, change, clock_phase(clock, now_unix_ms));
    return !reason || error_set(error, ERROR_REFUSED, "%s", reason);
}

void clock_apply(Clock *clock, ClockChange change, int64_t at_unix_ms)
{
    switch (change) {
    case CLOCK_START:
        clock->start_unix_ms = at_unix_ms;
        clock->is_start_recorded = true;
        break;
    case CLOCK_FREEZE:
        clock->freeze_contest_ms =
            MIN(clock->freeze_contest_ms, clock_contest_ms(clock, at_unix_ms));
        break;
    case CLOCK_THAW:
        clock->is_thawed = true;
        break;
    case CLOCK_CHANGE_COUNT:
        g_assert_not_reached();
    }
}

int64_t clock_contest_ms(const Clock *clock, int64_t unix_ms)
{
    return clock->start_unix_ms == CLOCK_NEVER ? -1 : unix_ms - clock->start_unix_ms;
}

Phase clock_phase(const Clock *clock, int64_t unix_ms)
{
    int64_t contest_ms = clock_contest_ms(clock, unix_ms);
    if (contest_ms < 0)
        return PHASE_BEFORE;
    if (contest_ms >= clock->duration_ms)
        return clock->is_thawed ? PHASE_THAWED : PHASE_ENDED;
    return contest_ms >= clock_hidden_from_contest_ms(clock) ? PHASE_FROZEN : PHASE_RUNNING;
}

int64_t clock_hidden_from_contest_ms(const Clock *clock)
{
    return clock->is_thawed ? CLOCK_NEVER : clock->freeze_contest_ms;
}

const char *phase_words(Phase phase)
{
    static const char *const words[] = {
        [PHASE_BEFORE] = "Not started", [PHASE_RUNNING] = "Running", [PHASE_FROZEN] = "Frozen",
        [PHASE_ENDED] = "Ended",        [PHASE_THAWED] = "Thawed",
    };
    return phase < G_N_ELEMENTS(words) ? words[phase] : "";
}
