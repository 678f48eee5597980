/* Which rulings make sense in the contest as it stands. */
#pragma once

#include "broker/ledger/ledger.h"

/* The ruling has its time and its author, and its subject exists. */
bool ruling_is_allowed(const Ledger *ledger, const Ruling *ruling, GError **error);
