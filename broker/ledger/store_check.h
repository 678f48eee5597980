/* Looks through a store for what the ledger could not understand. It changes nothing. */
#pragma once

#include "broker/store/store.h"

/* Fails, and names the table and the row, at a name that this Agon does not know or a reference to
 * nothing. To pass over such a row would change the results in silence. */
bool store_check(Store *store, GError **error);
