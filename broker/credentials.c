#include "broker/credentials.h"

#include "shared/base/digest.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/roster.h"
#include "shared/wire/message.h"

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

static GPtrArray *load_list(const Premises *premises, GError **error)
{
    if (!g_file_test(premises->passwords_path, G_FILE_TEST_EXISTS))
        return g_ptr_array_new();
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load(premises->passwords_path, "utf-8", findings);
    bool is_sound = findings->error_count == 0 || findings_report(findings, error);
    return is_sound ? g_steal_pointer(&accounts) : NULL;
}

static bool save_list(const Premises *premises, const GPtrArray *accounts, GError **error)
{
    g_autofree char *text = roster_format_passwords(accounts);
    return file_write(premises->passwords_path, text, strlen(text), 0600, error);
}

/* By folded login. */
static GHashTable *load_passwords(const Premises *premises, GError **error)
{
    g_autoptr(GPtrArray) accounts = load_list(premises, error);
    GHashTable *passwords = accounts ? text_table_new() : NULL;
    for (guint i = 0; accounts && i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        g_hash_table_insert(passwords, login_fold(account->login), g_strdup(account->password));
    }
    return passwords;
}

char *credentials_password(const Premises *premises, const char *folded_login, GError **error)
{
    g_autoptr(GHashTable) passwords = load_passwords(premises, error);
    const char *password = passwords ? g_hash_table_lookup(passwords, folded_login) : NULL;
    if (passwords && !password)
        error_set(error, ERROR_UNAVAILABLE, "%s is missing from state/passwords.csv; reload",
                  folded_login);
    return g_strdup(password);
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

/* `keys` may be NULL. */
static void enter_account(const Premises *premises, const Account *account, GHashTable *keys)
{
    g_autofree char *login = login_fold(account->login);
    Digest origin = origin_of(premises, login, account->password);
    /* Deriving takes a millisecond, which thousands of accounts should not pay at each restart. */
    const char *key = keys ? g_hash_table_lookup(keys, origin.hex) : NULL;
    KeyText derived;
    if (!key) {
        KeyPair pair = key_pair_derive(login, account->password, &premises->keys.public);
        derived = key_format(&pair.public);
        key = derived.hex;
    }
    store_write(premises->store,
                "INSERT INTO accounts (login, name, role, public_key, key_origin)"
                " VALUES (?1, ?2, ?3, ?4, ?5)"
                " ON CONFLICT DO UPDATE SET name = ?2, role = ?3, public_key = ?4, key_origin = ?5",
                TEXT(login), TEXT(account->name), TEXT(role_names[account->role]), TEXT(key),
                TEXT(origin.hex));
}

/* Notes the roster's password, and says whether the jury has replaced that very one. */
static bool is_reset(const Premises *premises, const char *login, const char *roster_password)
{
    Digest origin = origin_of(premises, login, roster_password);
    store_write(premises->store,
                "INSERT INTO accounts (login, name, role, key_origin, roster_origin)"
                " VALUES (?1, '', '', '', ?2) ON CONFLICT DO UPDATE"
                " SET is_reset = is_reset AND roster_origin IS ?2, roster_origin = ?2",
                TEXT(login), TEXT(origin.hex));
    g_autoptr(Rows) rows =
        store_read(premises->store, "SELECT is_reset FROM accounts WHERE login = ?", TEXT(login));
    return rows_next(rows) && rows_number(rows, 0);
}

static void choose_password(const Premises *premises, Account *account, GHashTable *passwords)
{
    g_autofree char *login = login_fold(account->login);
    if (*account->password && !is_reset(premises, login, account->password))
        return;
    const char *earlier = g_hash_table_lookup(passwords, login);
    g_free(account->password);
    account->password = earlier && *earlier ? g_strdup(earlier) : password_generate();
}

static guint find_login(const GPtrArray *accounts, const char *login)
{
    guint place = 0;
    while (place < accounts->len &&
           !logins_match(((const Account *)accounts->pdata[place])->login, login))
        place++;
    return place;
}

GPtrArray *credentials_added_accounts(Store *store, const GPtrArray *roster)
{
    GPtrArray *accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free);
    g_autoptr(Rows) rows =
        store_read_all(store, "SELECT login, name, role, organization, team_group, room, seat FROM "
                              "added_accounts ORDER BY rowid");
    while (rows_next(rows)) {
        if (find_login(roster, rows_text(rows, 0)) < roster->len)
            continue;
        int role = text_index_of(rows_text(rows, 2), role_names, ROLE_COUNT);
        Account *account = account_new(rows_text(rows, 0), rows_text(rows, 1), MAX(role, 0));
        wire_read_text(&account->organization, rows_text(rows, 3));
        wire_read_text(&account->group, rows_text(rows, 4));
        wire_read_text(&account->room, rows_text(rows, 5));
        wire_read_text(&account->seat, rows_text(rows, 6));
        g_ptr_array_add(accounts, account);
    }
    return accounts;
}

bool credentials_issue(const Premises *premises, const GPtrArray *roster, GError **error)
{
    g_autoptr(GHashTable) passwords = load_passwords(premises, error);
    if (!passwords)
        return false;
    g_autoptr(GPtrArray) added = credentials_added_accounts(premises->store, roster);
    g_autoptr(GPtrArray) accounts = g_ptr_array_new();
    g_ptr_array_extend(accounts, (GPtrArray *)roster, NULL, NULL);
    g_ptr_array_extend(accounts, added, NULL, NULL);
    for (guint i = 0; i < accounts->len; i++)
        choose_password(premises, accounts->pdata[i], passwords);
    if (!save_list(premises, accounts, error))
        return false;
    g_autoptr(GHashTable) keys = withdraw_keys(premises->store);
    for (guint i = 0; i < accounts->len; i++)
        enter_account(premises, accounts->pdata[i], keys);
    return true;
}

bool credentials_reset(const Premises *premises, const Account *account, GError **error)
{
    g_autoptr(GPtrArray) listed = load_list(premises, error);
    if (!listed)
        return false;
    g_autofree char *password = password_generate();
    Account renewed = *account;
    renewed.password = password;
    g_autoptr(GPtrArray) accounts = g_ptr_array_new();
    g_ptr_array_extend(accounts, listed, NULL, NULL);
    guint place = find_login(listed, account->login);
    g_ptr_array_set_size(accounts, (gint)MAX(listed->len, place + 1));
    accounts->pdata[place] = &renewed;
    if (!save_list(premises, accounts, error))
        return false;
    enter_account(premises, &renewed, NULL);
    g_autofree char *login = login_fold(account->login);
    store_write(premises->store, "UPDATE accounts SET is_reset = 1 WHERE login = ?", TEXT(login));
    return true;
}

static void note_added(Store *store, const Account *account)
{
    store_write(store, "INSERT INTO added_accounts VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
                TEXT(account->login), TEXT(account->name), TEXT(role_names[account->role]),
                TEXT(account->organization), TEXT(account->group), TEXT(account->room),
                TEXT(account->seat));
}

bool credentials_add(const Premises *premises, const Account *account, GError **error)
{
    if (!credentials_reset(premises, account, error))
        return false;
    note_added(premises->store, account);
    return true;
}

void credentials_inherit(const Premises *premises, Store *earlier)
{
    g_autoptr(GPtrArray) nobody = g_ptr_array_new();
    g_autoptr(GPtrArray) present = credentials_added_accounts(premises->store, nobody);
    g_autoptr(GPtrArray) added = credentials_added_accounts(earlier, present);
    for (guint i = 0; i < added->len; i++)
        note_added(premises->store, added->pdata[i]);
    g_autoptr(Rows) rows = store_read_all(
        earlier,
        "SELECT login, roster_origin FROM accounts WHERE is_reset AND roster_origin NOTNULL");
    while (rows_next(rows))
        store_write(premises->store,
                    "UPDATE accounts SET is_reset = 1, roster_origin = ?2 WHERE login = ?1",
                    TEXT(rows_text(rows, 0)), TEXT(rows_text(rows, 1)));
}
