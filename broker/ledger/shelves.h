/* Each team's work in progress. It is kept in the store alone. */
#pragma once

#include "broker/ledger/ledger.h"

void shelves_save(Ledger *ledger, const Member *team, const Wire__Source *file);

/* Of all that the team has ever saved, with each distinct content counted once. */
int64_t shelves_used_bytes(const Ledger *ledger, const Member *team);

Wire__Shelf *shelves_list(const Ledger *ledger, Arena *arena, const Member *team);
bool shelves_hold(const Ledger *ledger, const Member *team, const char *digest);
