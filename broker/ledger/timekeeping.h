/* The broker's time. The calendar is read once, at the start, and uptime is counted from there, so
 * a step of the system clock moves nothing. It never runs behind a stamp in the store. */
#pragma once

#include "broker/ledger/ledger.h"

void timekeeping_start(Ledger *ledger);

/* Sets the ledger's `now_unix_ms`. When a phase has begun, for all or for some teams, that is news.
 */
void timekeeping_advance(Ledger *ledger);

/* Of the contest as a whole. */
Phase timekeeping_phase(const Ledger *ledger);
