#include "broker/credentials.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"
#include "shared/contest/roster.h"

#include <string.h>

static bool load_key(const char *path, KeyPair *keys, GError **error)
{
    g_autoptr(GBytes) data = file_read(path, KIB, error);
    if (!data)
        return false;
    g_autofree char *text = g_strdup(g_bytes_get_data(data, NULL));
    Key secret;
    if (!key_parse(g_strstrip(text), &secret))
        return error_set(
            error, ERROR_INPUT,
            "%s is damaged; restore it, or remove it and hand out the new connect file", path);
    *keys = key_pair_from_secret(&secret);
    return true;
}

static bool create_key(Premises *premises, const char *path, GError **error)
{
    /* Every account's key is salted with the broker's. */
    store_write_values(premises->store, "UPDATE accounts SET public_key = NULL", NULL);
    premises->keys = key_pair_random();
    KeyText text = key_format(&premises->keys.secret);
    return store_commit(premises->store, error) &&
           file_write(path, text.hex, strlen(text.hex), 0600, error);
}

static GHashTable *text_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* By folded login. */
static GHashTable *load_passwords(const char *path, GError **error)
{
    g_autoptr(GHashTable) passwords = text_table_new();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&passwords);
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load(path, "utf-8", findings);
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        g_hash_table_insert(passwords, login_fold(account->login), g_strdup(account->password));
    }
    bool is_sound = findings->error_count == 0 || findings_report(findings, error);
    return is_sound ? g_steal_pointer(&passwords) : NULL;
}

/* Gives the store's keys by login, and leaves it with none. */
static GHashTable *withdraw_keys(Store *store)
{
    GHashTable *keys = text_table_new();
    g_autoptr(Rows) rows = store_read_all(store, "SELECT login, public_key FROM accounts");
    while (rows_next(rows))
        g_hash_table_insert(keys, g_strdup(rows_text(rows, 0)), g_strdup(rows_text(rows, 1)));
    store_write_values(store, "UPDATE accounts SET public_key = NULL", NULL);
    return keys;
}

static void issue_to(Premises *premises, Account *account, GHashTable *passwords, GHashTable *keys)
{
    g_autofree char *login = login_fold(account->login);
    const char *old_password = g_hash_table_lookup(passwords, login);
    if (!*account->password) {
        g_free(account->password);
        account->password =
            old_password && *old_password ? g_strdup(old_password) : password_generate();
    }
    /* Deriving takes a millisecond, which thousands of accounts should not pay at each restart. */
    const char *key = g_hash_table_lookup(keys, login);
    KeyText derived;
    if (!key || g_strcmp0(old_password, account->password) != 0) {
        KeyPair pair = key_pair_derive(login, account->password, &premises->keys.public);
        derived = key_format(&pair.public);
        key = derived.hex;
    }
    store_write(premises->store,
                "INSERT INTO accounts VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT DO UPDATE SET name = ?2, role = ?3, public_key = ?4",
                TEXT(login), TEXT(account->name), TEXT(role_names[account->role]), TEXT(key));
}

bool credentials_issue(Premises *premises, const char *key_path, GError **error)
{
    bool has_key = g_file_test(key_path, G_FILE_TEST_EXISTS);
    if (!(has_key ? load_key(key_path, &premises->keys, error)
                  : create_key(premises, key_path, error)))
        return false;
    g_autoptr(GHashTable) passwords = load_passwords(premises->passwords_path, error);
    if (!passwords)
        return false;
    g_autoptr(GHashTable) keys = withdraw_keys(premises->store);
    const GPtrArray *accounts = premises->folder->accounts;
    for (guint i = 0; i < accounts->len; i++)
        issue_to(premises, accounts->pdata[i], passwords, keys);

    /* In this order, a crash in between makes the next start see a change and derive again. */
    g_autofree char *text = roster_format_passwords(accounts);
    return store_commit(premises->store, error) &&
           file_write(premises->passwords_path, text, strlen(text), 0600, error);
}
