/* Under bind_seats, a team's seat is the first of its addresses. The jury's `unbind` frees it, and
 * `bind` names it. A console that was left running connects again every few seconds, so a machine
 * that a team has left gets the seat again only through `bind`. */
#pragma once

#include "broker/ledger/ledger.h"

/* Gives an `unbind` or a `bind` its addresses. `wanted` may be empty: a `bind` is then to the
 * address that was refused last, or else to the one that was left last. */
bool seats_complete_ruling(const Ledger *ledger, Ruling *ruling, const char *wanted,
                           GError **error);

/* Whether the team has been moved away from that address, and not back. */
bool seats_was_left(const Ledger *ledger, const Member *team, const char *address);
