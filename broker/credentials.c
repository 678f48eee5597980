#include "broker/credentials.h"

#include "shared/base/digest.h"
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
    CurveKey secret;
    if (!key_parse(g_strstrip(text), &secret))
        return error_set(
            error, ERROR_INPUT,
            "%s is damaged; restore it, or remove it and hand out the new connect file", path);
    *keys = key_pair_from_secret(&secret);
    return true;
}

bool credentials_load_key(const char *path, KeyPair *keys, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return load_key(path, keys, error);
    *keys = key_pair_random();
    KeyText text = key_format(&keys->secret);
    return file_write(path, text.hex, strlen(text.hex), 0600, error);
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

static void choose_password(Account *account, GHashTable *passwords)
{
    if (*account->password)
        return;
    g_autofree char *login = login_fold(account->login);
    const char *earlier = g_hash_table_lookup(passwords, login);
    g_free(account->password);
    account->password = earlier && *earlier ? g_strdup(earlier) : password_generate();
}

/* Names what a public key was derived from. It tells nothing to one who lacks the broker's key. */
static Digest origin_of(const Premises *premises, const char *login, const char *password)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, premises->keys.secret.bytes, CURVE_KEY_BYTES);
    hasher_add_text(&hasher, login);
    hasher_add_text(&hasher, password);
    return hasher_finish(&hasher);
}

/* Gives the store's keys by their origins, and leaves it with none. */
static GHashTable *withdraw_keys(Store *store)
{
    GHashTable *keys = text_table_new();
    g_autoptr(Rows) rows = store_read_all(store, "SELECT key_origin, public_key FROM accounts");
    while (rows_next(rows))
        g_hash_table_insert(keys, g_strdup(rows_text(rows, 0)), g_strdup(rows_text(rows, 1)));
    store_write_values(store, "UPDATE accounts SET public_key = NULL", NULL);
    return keys;
}

static void enter_account(Premises *premises, const Account *account, GHashTable *keys)
{
    g_autofree char *login = login_fold(account->login);
    Digest origin = origin_of(premises, login, account->password);
    /* Deriving takes a millisecond, which thousands of accounts should not pay at each restart. */
    const char *key = g_hash_table_lookup(keys, origin.hex);
    KeyText derived;
    if (!key) {
        KeyPair pair = key_pair_derive(login, account->password, &premises->keys.public);
        derived = key_format(&pair.public);
        key = derived.hex;
    }
    store_write(premises->store,
                "INSERT INTO accounts VALUES (?1, ?2, ?3, ?4, ?5)"
                " ON CONFLICT DO UPDATE SET name = ?2, role = ?3, public_key = ?4, key_origin = ?5",
                TEXT(login), TEXT(account->name), TEXT(role_names[account->role]), TEXT(key),
                TEXT(origin.hex));
}

bool credentials_issue(Premises *premises, const GPtrArray *accounts, GError **error)
{
    g_autoptr(GHashTable) passwords = load_passwords(premises->passwords_path, error);
    if (!passwords)
        return false;
    for (guint i = 0; i < accounts->len; i++)
        choose_password(accounts->pdata[i], passwords);
    g_autofree char *text = roster_format_passwords(accounts);
    if (!file_write(premises->passwords_path, text, strlen(text), 0600, error))
        return false;
    g_autoptr(GHashTable) keys = withdraw_keys(premises->store);
    for (guint i = 0; i < accounts->len; i++)
        enter_account(premises, accounts->pdata[i], keys);
    return true;
}
