/* The accounts in the ledger: the roster's, those that the jury has added, and those that have left
 * the roster with something to their name. */
#pragma once

#include "broker/ledger/ledger.h"

void members_load(Ledger *ledger);
void member_free(Member *member);

/* Takes the account. NULL, with the reason, if it is refused. */
Member *members_add(Ledger *ledger, Account *account, GError **error);
/* The sessions that were opened with the old password stop being welcome. */
bool members_reset_password(Ledger *ledger, Member *member, GError **error);

/* For each ruling about an account, in order. */
void members_follow_ruling(Ledger *ledger, const Ruling *ruling);
