#include "broker/ledger/wall_clock.h"

#include "shared/base/units.h"

#include <time.h>

int64_t wall_clock_uptime_ms(void)
{
    /* Unlike the monotonic clock, this one goes on while a laptop's lid is shut. */
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * MS_PER_S + time.tv_nsec / 1000000;
}

static char *read_boot_id(void)
{
    char *id = NULL;
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &id, NULL, NULL);
    return id;
}

static int64_t calendar_boot_unix_ms(void)
{
    return g_get_real_time() / US_PER_MS - wall_clock_uptime_ms();
}

static int64_t calendar_shift_ms(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT calendar_shift_ms FROM contest");
    return rows_next(rows) ? rows_number(rows, 0) : 0;
}

/* Before the start no stamp matters, and the organiser may still set a wrong clock back. */
static int64_t earliest_boot_unix_ms(Store *store)
{
    g_autoptr(Rows) latest = store_read_all(
        store,
        "SELECT max(at_unix_ms, (SELECT ifnull(max(received_unix_ms), 0) FROM runs)) FROM rulings"
        " WHERE id >= (SELECT min(id) FROM rulings WHERE kind = 'start')"
        " ORDER BY at_unix_ms DESC LIMIT 1");
    return rows_next(latest) ? rows_number(latest, 0) - wall_clock_uptime_ms() : INT64_MIN;
}

/* A restart of the machine undoes a step of the calendar that never reached the hardware clock.
 * Of the two readings the earlier one that is possible counts, since the later may end the contest.
 */
static int64_t boot_by_calendar_unix_ms(Store *store, int64_t earliest_unix_ms)
{
    g_autoptr(Rows) shifts = store_read_all(
        store,
        "SELECT calendar_shift_ms, ifnull(shift_before_step_ms, calendar_shift_ms) FROM contest");
    int64_t calendar_unix_ms = calendar_boot_unix_ms();
    if (!rows_next(shifts))
        return calendar_unix_ms;
    int64_t early_unix_ms = calendar_unix_ms + MIN(rows_number(shifts, 0), rows_number(shifts, 1));
    int64_t late_unix_ms = calendar_unix_ms + MAX(rows_number(shifts, 0), rows_number(shifts, 1));
    return early_unix_ms >= earliest_unix_ms ? early_unix_ms : late_unix_ms;
}

int64_t wall_clock_boot_unix_ms(Store *store)
{
    g_autofree char *boot_id = read_boot_id();
    g_autoptr(Rows) kept = store_read(store,
                                      "SELECT boot_unix_ms FROM contest WHERE boot_id = ?"
                                      " AND EXISTS (SELECT * FROM rulings WHERE kind = 'start')",
                                      TEXT(boot_id));
    int64_t earliest_unix_ms = earliest_boot_unix_ms(store);
    int64_t boot_unix_ms =
        rows_next(kept) ? rows_number(kept, 0) : boot_by_calendar_unix_ms(store, earliest_unix_ms);
    return MAX(boot_unix_ms, earliest_unix_ms);
}

void wall_clock_keep(Store *store, int64_t boot_unix_ms)
{
    g_autofree char *boot_id = read_boot_id();
    store_write(store,
                "UPDATE contest SET boot_id = ?1, boot_unix_ms = ?2,"
                " shift_before_step_ms = iif(boot_id IS ?1, shift_before_step_ms, NULL)",
                TEXT(boot_id), NUMBER(boot_unix_ms));
}

int64_t wall_clock_step_ms(Store *store, int64_t boot_unix_ms)
{
    return calendar_boot_unix_ms() + calendar_shift_ms(store) - boot_unix_ms;
}

void wall_clock_adopt(Store *store, int64_t boot_unix_ms)
{
    wall_clock_keep(store, boot_unix_ms);
    store_write(store, "UPDATE contest SET calendar_shift_ms = ?",
                NUMBER(boot_unix_ms - calendar_boot_unix_ms()));
}

void wall_clock_record_step(Store *store, int64_t boot_unix_ms)
{
    store_write_values(
        store,
        "UPDATE contest SET shift_before_step_ms = ifnull(shift_before_step_ms, calendar_shift_ms)",
        NULL);
    wall_clock_adopt(store, boot_unix_ms);
}
