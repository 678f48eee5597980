/* Who is connected, from where, and what they have in hand. */
#pragma once

#include "broker/ledger/ledger.h"

void presence_load(Ledger *ledger); /* After the rulings. */

/* Whether a session from there may go on. */
bool presence_is_allowed(const Ledger *ledger, const Member *member, const char *address);

/* Whether the member may open a session from there, which is noted if it is new. */
bool presence_admit(Ledger *ledger, Member *member, const char *address, GError **error);

/* Of sessions that were admitted. A member's claims end with its last one. */
void presence_arrive(Ledger *ledger, Member *member);
void presence_leave(Ledger *ledger, Member *member);

/* Who has claimed a question or a run; NULL is nobody. Claims are not stored. */
const Member *presence_claimer(const Ledger *ledger, const void *item);
const char *presence_claimer_login(const Ledger *ledger, const void *item);
void presence_set_claimer(Ledger *ledger, NewsKind kind, const void *item, const Member *claimer);
