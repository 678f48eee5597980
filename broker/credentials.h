/* The broker's key, and a password and a public key for each account. */
#pragma once

#include "broker/premises.h"

/* Makes the key if there is none. */
bool credentials_load_key(const char *path, KeyPair *keys, GError **error);

/* An account keeps the roster's password, or else the one in passwords.csv, or else gets a new one.
 * After the next commit, the store holds a key for exactly these accounts. */
bool credentials_issue(Premises *premises, const GPtrArray *accounts, GError **error);
