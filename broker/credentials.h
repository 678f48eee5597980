/* The broker's key, and a password and a public key for each account. */
#pragma once

#include "broker/premises.h"

/* Makes what is missing and keeps the rest. Afterwards the store holds a key for exactly the
 * premises' accounts, and passwords.csv their passwords. */
bool credentials_issue(Premises *premises, const char *key_path, GError **error);
