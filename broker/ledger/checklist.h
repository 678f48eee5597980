/* What must be settled, and what had better be, before the results are final. */
#pragma once

#include "broker/ledger/ledger.h"

GPtrArray *checklist_make(const Ledger *ledger, Arena *arena); /* Wire__Check, in the arena. */

/* Fails with the required items that are not met. */
bool checklist_is_met(const Ledger *ledger, GError **error);
