#include "broker/ledger/timekeeping.h"

#include "broker/ledger/runs.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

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
    g_autoptr(Rows) rows = store_read_all(
        store, "SELECT max(stamp) FROM (SELECT max(at_unix_ms) AS stamp FROM clock_changes"
               " UNION SELECT max(received_unix_ms) FROM runs)");
    return rows_next(rows) ? rows_number(rows, 0) : 0;
}

void timekeeping_load(Ledger *ledger)
{
    int64_t now_unix_ms = MAX(g_get_real_time() / US_PER_MS, latest_stamp_unix_ms(ledger->store));
    ledger->boot_unix_ms = now_unix_ms - uptime_ms();
    ledger->clock = clock_from_settings(ledger->settings);
    g_autoptr(Rows) rows =
        store_read_all(ledger->store, "SELECT change, at_unix_ms FROM clock_changes ORDER BY id");
    while (rows_next(rows)) {
        int change = text_index_of(rows_text(rows, 0), clock_change_names, CLOCK_CHANGE_COUNT);
        if (change >= 0)
            clock_apply(&ledger->clock, change, rows_number(rows, 1));
    }
    ledger->announced_phase = timekeeping_phase(ledger);
}

int64_t timekeeping_now_unix_ms(const Ledger *ledger)
{
    return ledger->boot_unix_ms + uptime_ms();
}

Phase timekeeping_phase(const Ledger *ledger)
{
    return clock_phase(&ledger->clock, timekeeping_now_unix_ms(ledger));
}

static void record(Ledger *ledger, ClockChange change, int64_t at_unix_ms, const char *author)
{
    store_write(ledger->store, "INSERT INTO clock_changes VALUES (NULL, ?, ?, ?)",
                TEXT(clock_change_names[change]), NUMBER(at_unix_ms), TEXT(author));
    clock_apply(&ledger->clock, change, at_unix_ms);
}

bool timekeeping_change(Ledger *ledger, ClockChange change, const Member *author, GError **error)
{
    int64_t now_unix_ms = timekeeping_now_unix_ms(ledger);
    if (!clock_allows(&ledger->clock, change, now_unix_ms, error))
        return false;
    if (change != CLOCK_START)
        timekeeping_fix_start(ledger);
    record(ledger, change, now_unix_ms, author->login);
    runs_score_all(ledger);
    ledger->news.is_everything = true;
    return true;
}

void timekeeping_fix_start(Ledger *ledger)
{
    if (!ledger->clock.is_start_recorded && timekeeping_phase(ledger) != PHASE_BEFORE)
        record(ledger, CLOCK_START, ledger->clock.start_unix_ms, NULL);
}

void timekeeping_advance(Ledger *ledger)
{
    Phase phase = timekeeping_phase(ledger);
    if (phase == ledger->announced_phase)
        return;
    ledger->announced_phase = phase;
    ledger->news.is_everything = true;
    print_log("the contest is now: %s", phase_words(phase));
}
