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

/* For a standby's copy: keeps the moment by the broker's calendar, and how far that is from this
 * machine's, so that contest time goes on rightly here, even after this machine has restarted. */
void wall_clock_adopt(Store *store, int64_t boot_unix_ms);
