/* The broker's key, and a password and a public key for each account.
 *
 * The store has no password. passwords.csv lists those of the present accounts, and the organiser
 * may edit it. A second list also remembers accounts that have left the roster. So a printed slip
 * works until someone resets it, whatever becomes of the roster or of passwords.csv. */
#pragma once

#include "broker/folder/contest_folder.h"

/* Sets the contest folder's keys, and makes them if there are none. */
bool credentials_load_key(ContestFolder *contest_folder, GError **error);

/* The passwords and keys that a roster's accounts, and the added ones, are to have. */
typedef struct Credentials Credentials;

/* An account keeps the roster's password, unless the jury has reset that very one; or else the one
 * that it had; or else it gets a new one. Each new key takes a millisecond. It changes nothing, so
 * any thread may call it for a contest folder with a store of its own. */
Credentials *credentials_choose(const ContestFolder *contest_folder, const GPtrArray *roster,
                                GError **error);
void credentials_free(Credentials *credentials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Credentials, credentials_free)

/* Appends a line for each account that had another password. */
void credentials_describe(GString *lines, const Credentials *credentials);

/* After the next commit, exactly these accounts can log in. */
bool credentials_issue(const ContestFolder *contest_folder, const Credentials *credentials,
                       GError **error);

/* The accounts that the jury has added, but those whose logins the roster has taken since. */
GPtrArray *credentials_added_accounts(Store *store, const GPtrArray *roster);

/* Each gives the account a new password, with the next commit. */
bool credentials_add(const ContestFolder *contest_folder, const Account *account, GError **error);
bool credentials_reset(const ContestFolder *contest_folder, const Account *account, GError **error);

char *credentials_password(const ContestFolder *contest_folder, const char *folded_login,
                           GError **error);

/* Takes an earlier round's added accounts and resets, for a contest folder that has been given its
 * key and passwords.csv. They are in effect when the contest folder is next opened. */
void credentials_inherit(const ContestFolder *contest_folder, Store *earlier);
