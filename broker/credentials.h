/* The broker's key, and a password and a public key for each account. Passwords are kept in
 * passwords.csv alone. */
#pragma once

#include "broker/premises.h"

/* Makes the key if there is none. */
bool credentials_load_key(const char *path, KeyPair *keys, GError **error);

/* An account keeps the roster's password, unless the jury has reset that very one; or else the one
 * in passwords.csv; or else it gets a new one. After the next commit, the store holds a key for
 * exactly the roster's accounts and the added ones. */
bool credentials_issue(const Premises *premises, const GPtrArray *roster, GError **error);

/* The accounts that the jury has added, but those whose logins the roster has taken since. */
GPtrArray *credentials_added_accounts(Store *store, const GPtrArray *roster);

/* Each gives the account a new password, and the store its key. */
bool credentials_add(const Premises *premises, const Account *account, GError **error);
bool credentials_reset(const Premises *premises, const Account *account, GError **error);

char *credentials_password(const Premises *premises, const char *folded_login, GError **error);

/* Takes an earlier round's added accounts and resets, for premises that have been given its key and
 * passwords.csv. They are in effect from the next credentials_issue. */
void credentials_inherit(const Premises *premises, Store *earlier);
