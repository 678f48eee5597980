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

int64_t wall_clock_boot_unix_ms(Store *store)
{
    g_autofree char *boot_id = read_boot_id();
    g_autoptr(Rows) kept = store_read(store,
                                      "SELECT boot_unix_ms FROM contest WHERE boot_id = ?"
                                      " AND EXISTS (SELECT * FROM rulings WHERE kind = 'start')",
                                      TEXT(boot_id));
    int64_t uptime_ms = wall_clock_uptime_ms();
    int64_t boot_unix_ms =
        rows_next(kept) ? rows_number(kept, 0) : calendar_boot_unix_ms() + calendar_shift_ms(store);
    /* Before the start no stamp matters, and the organiser may still set a wrong clock back. */
    g_autoptr(Rows) latest = store_read_all(
        store,
        "SELECT max(at_unix_ms, (SELECT ifnull(max(received_unix_ms), 0) FROM runs)) FROM rulings"
        " WHERE id >= (SELECT min(id) FROM rulings WHERE kind = 'start')"
        " ORDER BY at_unix_ms DESC LIMIT 1");
    return rows_next(latest) ? MAX(boot_unix_ms, rows_number(latest, 0) - uptime_ms) : boot_unix_ms;
}

void wall_clock_keep(Store *store, int64_t boot_unix_ms)
{
    g_autofree char *boot_id = read_boot_id();
    store_write(store, "UPDATE contest SET boot_id = ?, boot_unix_ms = ?", TEXT(boot_id),
                NUMBER(boot_unix_ms));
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
