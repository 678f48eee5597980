/* The broker's time, and the changes of the contest's clock. */
#pragma once

#include "broker/ledger/ledger.h"

void timekeeping_load(Ledger *ledger);

/* The calendar is read once, at the start, so a step of the system clock moves nothing. It never
 * runs behind a stamp in the store. */
int64_t timekeeping_now_unix_ms(const Ledger *ledger);
Phase timekeeping_phase(const Ledger *ledger);

bool timekeeping_change(Ledger *ledger, ClockChange change, const Member *author, GError **error);

/* Makes a scheduled start a fact, once a run depends on it. Until then contest.yaml may move it. */
void timekeeping_fix_start(Ledger *ledger);

/* Makes news of a phase that has begun by the passing of time. */
void timekeeping_advance(Ledger *ledger);
