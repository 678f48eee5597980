/* The ledger's present moment, and the phase that goes with it. */
#pragma once

#include "broker/ledger/ledger.h"

void timekeeping_start(Ledger *ledger);

/* Sets the ledger's `now_unix_ms`. When a phase has begun, for all or for some teams, that is news.
 */
void timekeeping_advance(Ledger *ledger);

/* Moves the present forward to a stamp from another broker, if this machine's calendar is behind.
 */
void timekeeping_catch_up(Ledger *ledger, int64_t unix_ms);

/* Records a step of the system's calendar, which a restart of the machine must allow for. */
void timekeeping_watch_calendar(Ledger *ledger);

/* Of the contest as a whole. */
Phase timekeeping_phase(const Ledger *ledger);
