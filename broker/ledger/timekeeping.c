#include "broker/ledger/timekeeping.h"

#include "broker/ledger/log.h"
#include "broker/ledger/wall_clock.h"
#include "shared/base/print.h"

void timekeeping_start(Ledger *ledger)
{
    ledger->boot_unix_ms = wall_clock_boot_unix_ms(ledger->store);
    ledger->now_unix_ms = ledger->boot_unix_ms + wall_clock_uptime_ms();
}

static bool has_phase_begun(const Ledger *ledger, uint32_t team, int64_t since_unix_ms)
{
    const Clock *clock = ledger->terms->clock;
    return clock_phase(clock, team, since_unix_ms) != clock_phase(clock, team, ledger->now_unix_ms);
}

void timekeeping_advance(Ledger *ledger)
{
    int64_t before_unix_ms = ledger->now_unix_ms;
    ledger->now_unix_ms = ledger->boot_unix_ms + wall_clock_uptime_ms();
    if (has_phase_begun(ledger, CLOCK_ALL_TEAMS, before_unix_ms)) {
        ledger->news.has_contest = true;
        ledger->news.is_everything |=
            clock_phase(ledger->terms->clock, CLOCK_ALL_TEAMS, before_unix_ms) == PHASE_BEFORE;
        print_log("the contest is now: %s", phase_words(timekeeping_phase(ledger)));
    }
    const Clock *clock = ledger->terms->clock;
    bool is_extra_time = timekeeping_phase(ledger) < PHASE_ENDED &&
                         clock_contest_ms(clock, ledger->now_unix_ms) >= clock->duration_ms;
    for (uint32_t team = 0; is_extra_time && team < ledger->accounts->len; team++)
        ledger->news.has_contest |= has_phase_begun(ledger, team, before_unix_ms);
}

void timekeeping_catch_up(Ledger *ledger, int64_t unix_ms)
{
    int64_t behind_ms = unix_ms - ledger->now_unix_ms;
    if (behind_ms <= 0)
        return;
    ledger->boot_unix_ms += behind_ms;
    wall_clock_adopt(ledger->store, ledger->boot_unix_ms);
    log_add(ledger, (LogEntry){0}, "a receipt shows that this machine's clock is %s behind",
            format_clock(behind_ms).text);
    timekeeping_advance(ledger);
    ledger->news.is_everything = true;
}

void timekeeping_watch_calendar(Ledger *ledger)
{
    /* Before the start, the organiser may set the calendar right and start the broker again. */
    if (!ledger->terms->clock->is_start_recorded || !ledger_has_room(ledger))
        return;
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, "the steps of the calendar");
    if (!work)
        return;
    int64_t step_ms = wall_clock_step_ms(ledger->store, ledger->boot_unix_ms);
    if (ABS(step_ms) >= MS_PER_S)
        wall_clock_record_step(ledger->store, ledger->boot_unix_ms);
    if (ABS(step_ms) >= MS_PER_MIN)
        log_alert_once(ledger, "The calendar of the broker's machine has jumped. Contest time has "
                               "not. Run `hwclock --systohc` there, so that a restart of the "
                               "machine finds the calendar as it is now.");
}

Phase timekeeping_phase(const Ledger *ledger)
{
    return clock_phase(ledger->terms->clock, CLOCK_ALL_TEAMS, ledger->now_unix_ms);
}
