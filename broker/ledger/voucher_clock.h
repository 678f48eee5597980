/* The part of the clock that a voucher carries, so that its run keeps its contest time even in a
 * copy that was made before the start, a pause or an extension. */
#pragma once

#include "broker/ledger/ledger.h"

void voucher_clock_write(const Ledger *ledger, Arena *arena, const Member *team,
                         Wire__Voucher *voucher);

/* Records the voucher's rulings that the ledger lacks, each with an alert. */
void voucher_clock_restore(Ledger *ledger, const Member *team, const Wire__Voucher *voucher);
