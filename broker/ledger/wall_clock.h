/* The broker's calendar time: this machine's uptime, plus the moment at which that was 0.
 *
 * The moment is read from the system's calendar when the broker starts, and kept in the store. Once
 * the contest has started it is read again only after the machine has restarted. So a step of the
 * system clock moves nothing, and time never runs behind a stamp in the store. */
#pragma once

#include "broker/store/store.h"

int64_t wall_clock_uptime_ms(void);
int64_t wall_clock_boot_unix_ms(Store *store);

/* Keeps the moment in the store, with the next commit. */
void wall_clock_keep(Store *store, int64_t boot_unix_ms);

/* Keeps the moment, and how far it is from this machine's calendar, so that contest time goes on
 * rightly after the machine has restarted. */
void wall_clock_adopt(Store *store, int64_t boot_unix_ms);

/* The same after a step of the calendar, which a restart of the machine may undo. */
void wall_clock_record_step(Store *store, int64_t boot_unix_ms);

/* How far the calendar has moved against the moment since that distance was last kept. */
int64_t wall_clock_step_ms(Store *store, int64_t boot_unix_ms);
