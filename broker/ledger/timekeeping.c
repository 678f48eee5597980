#include "broker/ledger/timekeeping.h"

#include "shared/base/print.h"

#include <time.h>

/* Unlike the monotonic clock, this one goes on while a laptop's lid is shut. */
static int64_t uptime_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * MS_PER_S + time.tv_nsec / 1000000;
}

static int64_t latest_stamp_unix_ms(Store *store)
{
    g_autoptr(Rows) rows =
        store_read_all(store, "SELECT max(stamp) FROM (SELECT max(at_unix_ms) AS stamp FROM rulings"
                              " UNION SELECT max(received_unix_ms) FROM runs)");
    return rows_next(rows) ? rows_number(rows, 0) : 0;
}

void timekeeping_start(Ledger *ledger)
{
    ledger->now_unix_ms = MAX(g_get_real_time() / US_PER_MS, latest_stamp_unix_ms(ledger->store));
    ledger->boot_unix_ms = ledger->now_unix_ms - uptime_ms();
}

static bool has_phase_begun(const Ledger *ledger, uint32_t team, int64_t since_unix_ms)
{
    const Clock *clock = ledger->terms->clock;
    return clock_phase(clock, team, since_unix_ms) != clock_phase(clock, team, ledger->now_unix_ms);
}

void timekeeping_advance(Ledger *ledger)
{
    int64_t before_unix_ms = ledger->now_unix_ms;
    ledger->now_unix_ms = ledger->boot_unix_ms + uptime_ms();
    if (has_phase_begun(ledger, CLOCK_ALL_TEAMS, before_unix_ms)) {
        ledger->news.is_everything = true;
        print_log("the contest is now: %s", phase_words(timekeeping_phase(ledger)));
    }
    const Clock *clock = ledger->terms->clock;
    bool is_extra_time = timekeeping_phase(ledger) < PHASE_ENDED &&
                         clock_contest_ms(clock, ledger->now_unix_ms) >= clock->duration_ms;
    for (uint32_t team = 0; is_extra_time && team < ledger->accounts->len; team++)
        ledger->news.has_contest |= has_phase_begun(ledger, team, before_unix_ms);
}

Phase timekeeping_phase(const Ledger *ledger)
{
    return clock_phase(ledger->terms->clock, CLOCK_ALL_TEAMS, ledger->now_unix_ms);
}
