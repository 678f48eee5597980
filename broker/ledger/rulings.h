/* The jury's rulings in the ledger. Each one makes the terms and the standings anew. */
#pragma once

#include "broker/ledger/ledger.h"

void rulings_load(Ledger *ledger);

/* Takes the ruling, whose subject must exist, and stamps it. NULL, with the reason, if it is
 * refused. */
const Ruling *rulings_make(Ledger *ledger, Ruling *ruling, const Member *author, GError **error);

/* Makes a scheduled start a fact, once something depends on it. Until then contest.yaml may move
 * it. */
void rulings_fix_start(Ledger *ledger);
