/* The jury's rulings in the ledger.  */
#pragma once

#include "broker/ledger/ledger.h"

void rulings_load(Ledger *ledger);

/* Makes the terms and the standings anew, as after a ruling or for one more account. */
void rulings_settle(Ledger *ledger);

/* Stamps the ruling, whose subject must exist, and says whether it could be made. */
bool rulings_allow(const Ledger *ledger, Ruling *ruling, const Member *author, GError **error);

/* Shows the ledger with the terms and the true standings that an allowed ruling would give it. */
typedef void (*SupposeFunc)(const Ledger *supposed, void *user_data);
void rulings_suppose(const Ledger *ledger, Ruling *ruling, SupposeFunc look, void *user_data);

/* Takes the ruling. NULL, with the reason, if it is not allowed. */
const Ruling *rulings_make(Ledger *ledger, Ruling *ruling, const Member *author, GError **error);

/* Records a ruling that has no author, unchecked. Its texts are copied. */
const Ruling *rulings_record(Ledger *ledger, Ruling fields);

/* Makes facts of a scheduled start and freeze that have come, since a run now depends on them.
 * Until then contest.yaml may move them. */
void rulings_fix_schedule(Ledger *ledger);
