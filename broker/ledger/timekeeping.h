/* The ledger's present moment, and the phase that goes with it. */
#pragma once

#include "broker/ledger/ledger.h"

void timekeeping_start(Ledger *ledger);

/* Sets the ledger's `now_unix_ms`. When a phase has begun, for all or for some teams, that is news.
 */
void timekeeping_advance(Ledger *ledger);

/* Of the contest as a whole. */
Phase timekeeping_phase(const Ledger *ledger);
