/* The jury's rulings in the ledger. Each one makes the terms and the standings anew. */
#pragma once

#include "broker/ledger/ledger.h"

void rulings_load(Ledger *ledger);

/* Takes the ruling, whose subject must exist, and stamps it. NULL, with the reason, if it is
 * refused. */
const Ruling *rulings_make(Ledger *ledger, Ruling *ruling, const Member *author, GError **error);

/* Makes facts of a scheduled start and freeze that have come, since a run now depends on them.
 * Until then contest.yaml may move them. */
void rulings_fix_schedule(Ledger *ledger);
