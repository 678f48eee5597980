/* Who is connected, from where, and what they have in hand. */
#pragma once

#include "broker/ledger/ledger.h"

void presence_load(Ledger *ledger); /* After the rulings. */

/* Whether a session from there may go on. */
bool presence_is_allowed(const Ledger *ledger, const Member *member, const char *address);

/* Whether the member may open a session from there, which is noted if it is new. */
bool presence_admit(Ledger *ledger, Member *member, const char *address, GError **error);

/* Of sessions that were admitted. */
void presence_arrive(Ledger *ledger, Member *member);
void presence_leave(Ledger *ledger, Member *member);

/* Who has claimed a question or a run; NULL is nobody. Claims are not stored. */
const Member *presence_claimer(const Ledger *ledger, const void *item);
const char *presence_claimer_login(const Ledger *ledger, const void *item);

/* A claim lasts for `least_ms`, and then until the claimer has no session. */
void presence_claim(Ledger *ledger, NewsKind kind, const void *item, const Member *claimer,
                    int64_t least_ms);
void presence_release(Ledger *ledger, NewsKind kind, const void *item);
void presence_end_lapsed_claims(Ledger *ledger);

/* Carry what is not stored, the claims and since when each is offline, into the next ledger. */
GArray *presence_remember(const Ledger *ledger);
void presence_recall(Ledger *ledger, const GArray *memories);
