/* The broker's key, and a password and a public key for each account. */
#pragma once

#include "broker/premises.h"

/* Adds admin, tester1 and the local tester, unless the roster has them. */
void credentials_add_standard_accounts(GPtrArray *accounts, Findings *findings);

/* Makes what is missing and keeps the rest. Afterwards the store holds a key for exactly the
 * premises' accounts, and passwords.csv their passwords. */
bool credentials_issue(Premises *premises, const char *key_path, GError **error);
