#include "broker/folder/credentials.h"

#include "shared/base/digest.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/roster.h"
#include "shared/wire/message.h"

#include <string.h>

#define PRESENT_LIST "passwords.csv"
#define ISSUED_LIST "issued-passwords.csv"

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

/* Each account's key was derived with the broker's, and is of no use with another. */
static void forget_keys(Store *store)
{
    store_write_values(store, "UPDATE accounts SET public_key = NULL", NULL);
}

bool credentials_load_key(ContestFolder *contest_folder, GError **error)
{
    g_autofree char *path = g_build_filename(contest_folder->path, "state", "broker.key", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return load_key(path, &contest_folder->keys, error);
    forget_keys(contest_folder->store);
    contest_folder->keys = key_pair_random();
    KeyText text = key_format(&contest_folder->keys.secret);
    return store_commit(contest_folder->store, error) &&
           file_write(path, text.hex, strlen(text.hex), 0600, error);
}

static GPtrArray *account_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)account_free);
}

static GPtrArray *load_list(const ContestFolder *contest_folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(contest_folder->path, "state", name, NULL);
    const char *latest = store_latest_file(contest_folder->store, path);
    if (!g_file_test(latest, G_FILE_TEST_EXISTS))
        return account_list_new();
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load(latest, "utf-8", findings);
    bool is_sound = findings->error_count == 0 || findings_report_in_full(findings, error);
    return is_sound ? g_steal_pointer(&accounts) : NULL;
}

static bool save_list(const ContestFolder *contest_folder, const char *name, const char *text,
                      GError **error)
{
    g_autofree char *path = g_build_filename(contest_folder->path, "state", name, NULL);
    return store_write_file(contest_folder->store, path, text, error);
}

/* Maps the folded login of each account that has a password to that account. */
static void index_passwords(GHashTable *index, const GPtrArray *accounts)
{
    for (guint i = 0; i < accounts->len; i++) {
        Account *account = accounts->pdata[i];
        if (*account->password)
            g_hash_table_insert(index, login_fold(account->login), account);
    }
}

static GHashTable *index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Adds the accounts to the index, and gives the text of all that it then has. Caller frees. */
static char *format_issued(GHashTable *index, const GPtrArray *accounts)
{
    index_passwords(index, accounts);
    g_autoptr(GList) logins = g_list_sort(g_hash_table_get_keys(index), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) issued = g_ptr_array_new();
    for (const GList *login = logins; login; login = login->next)
        g_ptr_array_add(issued, g_hash_table_lookup(index, login->data));
    return roster_format_passwords(issued);
}

static guint find_login(const GPtrArray *accounts, const char *login)
{
    guint place = 0;
    while (place < accounts->len &&
           !logins_match(((const Account *)accounts->pdata[place])->login, login))
        place++;
    return place;
}

char *credentials_password(const ContestFolder *contest_folder, const char *folded_login,
                           GError **error)
{
    g_autoptr(GPtrArray) accounts = load_list(contest_folder, PRESENT_LIST, NULL);
    /* The organiser's edit may have a mistake, which has an alert of its own. */
    if (!accounts)
        accounts = load_list(contest_folder, ISSUED_LIST, error);
    if (!accounts)
        return NULL;
    guint place = find_login(accounts, folded_login);
    const Account *account = place < accounts->len ? accounts->pdata[place] : NULL;
    if (account && *account->password)
        return g_strdup(account->password);
    error_set(error, ERROR_UNAVAILABLE,
              "the password of %s is not in state/passwords.csv; write it there, and reload",
              folded_login);
    return NULL;
}

/* Names what a public key was derived from. It tells nothing to one who lacks the broker's key. */
static Digest origin_of(const ContestFolder *contest_folder, const char *login,
                        const char *password)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, contest_folder->keys.secret.bytes, CURVE_KEY_BYTES);
    hasher_add_text(&hasher, login);
    hasher_add_text(&hasher, password);
    return hasher_finish(&hasher);
}

/* An account's row in the store. A digest or a key that it lacks is empty. */
typedef struct {
    Account *account; /* With no password if that is in no list. */
    KeyText public_key;
    Digest key_origin;
    Digest roster_origin; /* Of the roster's password. */
    bool is_reset;        /* The jury has replaced the roster's password. */
    bool has_other_password;
} Credential;

struct Credentials {
    GArray *all; /* Credential */
    GPtrArray *accounts;
    char *present_text; /* Of the two lists. */
    char *issued_text;
};

static Credential load_credential(Store *store, const char *login, Account *account)
{
    Credential credential = {.account = account};
    g_autoptr(Rows) rows = store_read(store,
                                      "SELECT ifnull(public_key, ''), key_origin,"
                                      " ifnull(roster_origin, ''), is_reset FROM accounts"
                                      " WHERE login = ?",
                                      TEXT(login));
    if (rows_next(rows)) {
        g_strlcpy(credential.public_key.hex, rows_text(rows, 0), sizeof credential.public_key.hex);
        digest_parse(rows_text(rows, 1), &credential.key_origin);
        digest_parse(rows_text(rows, 2), &credential.roster_origin);
        credential.is_reset = rows_number(rows, 3);
    }
    return credential;
}

static void store_credential(Store *store, const Credential *credential)
{
    const Account *account = credential->account;
    g_autofree char *login = login_fold(account->login);
    store_write(store,
                "INSERT INTO accounts (login, name, role, public_key, key_origin, roster_origin,"
                " is_reset) VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ''), ?7) ON CONFLICT DO UPDATE"
                " SET name = ?2, role = ?3, public_key = ?4, key_origin = ?5,"
                " roster_origin = nullif(?6, ''), is_reset = ?7",
                TEXT(login), TEXT(account->name), TEXT(role_names[account->role]),
                TEXT(credential->public_key.hex), TEXT(credential->key_origin.hex),
                TEXT(credential->roster_origin.hex), NUMBER(credential->is_reset));
}

/* Gives it the key of its account's password, which it most often has already. */
static void derive_key(const ContestFolder *contest_folder, const char *login,
                       Credential *credential)
{
    Digest origin = origin_of(contest_folder, login, credential->account->password);
    bool has_key = *credential->public_key.hex;
    if (has_key && g_str_equal(origin.hex, credential->key_origin.hex))
        return;
    KeyPair pair =
        key_pair_derive(login, credential->account->password, &contest_folder->keys.public);
    credential->public_key = key_format(&pair.public);
    credential->key_origin = origin;
    credential->has_other_password = has_key;
}

static Credential choose_credential(const ContestFolder *contest_folder, Account *account,
                                    GHashTable *known)
{
    g_autofree char *login = login_fold(account->login);
    Credential credential = load_credential(contest_folder->store, login, account);
    if (*account->password) {
        Digest origin = origin_of(contest_folder, login, account->password);
        credential.is_reset &= g_str_equal(origin.hex, credential.roster_origin.hex);
        credential.roster_origin = origin;
    }
    const Account *earlier = g_hash_table_lookup(known, login);
    if (!*account->password || credential.is_reset)
        wire_read_text(&account->password, earlier ? earlier->password : "");
    /* Both lists are lost, but its slip still fits the key. Nobody has the local tester's slip. */
    if (!*account->password && *credential.public_key.hex &&
        !g_str_equal(login, LOCAL_TESTER_LOGIN))
        return credential;
    if (!*account->password) {
        g_free(account->password);
        account->password = password_generate();
    }
    derive_key(contest_folder, login, &credential);
    return credential;
}

static Account *copy_account(const Account *account)
{
    Account *copy = account_new(account->login, account->name, account->role);
    wire_read_text(&copy->room, account->room);
    wire_read_text(&copy->seat, account->seat);
    wire_read_text(&copy->password, account->password);
    return copy;
}

Credentials *credentials_choose(const ContestFolder *contest_folder, const GPtrArray *roster,
                                GError **error)
{
    g_autoptr(GPtrArray) issued = load_list(contest_folder, ISSUED_LIST, error);
    g_autoptr(GPtrArray) listed = issued ? load_list(contest_folder, PRESENT_LIST, error) : NULL;
    if (!listed)
        return NULL;
    g_autoptr(GHashTable) known = index_new();
    index_passwords(known, issued);
    index_passwords(known, listed);

    Credentials *credentials = g_new(Credentials, 1);
    *credentials = (Credentials){.all = g_array_new(false, false, sizeof(Credential)),
                                 .accounts = account_list_new()};
    for (guint i = 0; i < roster->len; i++)
        g_ptr_array_add(credentials->accounts, copy_account(roster->pdata[i]));
    g_ptr_array_extend_and_steal(credentials->accounts,
                                 credentials_added_accounts(contest_folder->store, roster));
    for (guint i = 0; i < credentials->accounts->len; i++) {
        Credential credential =
            choose_credential(contest_folder, credentials->accounts->pdata[i], known);
        g_array_append_val(credentials->all, credential);
    }
    credentials->present_text = roster_format_passwords(credentials->accounts);
    credentials->issued_text = format_issued(known, credentials->accounts);
    return credentials;
}

void credentials_free(Credentials *credentials)
{
    g_array_unref(credentials->all);
    g_ptr_array_unref(credentials->accounts);
    g_free(credentials->present_text);
    g_free(credentials->issued_text);
    g_free(credentials);
}

void credentials_describe(GString *lines, const Credentials *credentials)
{
    for (guint i = 0; i < credentials->all->len; i++) {
        const Credential *credential = &g_array_index(credentials->all, Credential, i);
        if (credential->has_other_password)
            g_string_append_printf(lines, "%s has a new password.\n", credential->account->login);
    }
}

bool credentials_issue(const ContestFolder *contest_folder, const Credentials *credentials,
                       GError **error)
{
    if (!save_list(contest_folder, ISSUED_LIST, credentials->issued_text, error) ||
        !save_list(contest_folder, PRESENT_LIST, credentials->present_text, error))
        return false;
    store_write_values(contest_folder->store, "UPDATE accounts SET public_key = NULL", NULL);
    unsigned unlisted_count = 0;
    for (guint i = 0; i < credentials->all->len; i++) {
        const Credential *credential = &g_array_index(credentials->all, Credential, i);
        store_credential(contest_folder->store, credential);
        unlisted_count += !*credential->account->password;
    }
    if (unlisted_count)
        print_log(
            "%s lacks %u password%s. The printed slips still work. To set a new one, write it "
            "there and reload",
            contest_folder->passwords_path, unlisted_count, text_plural(unlisted_count));
    return true;
}

GPtrArray *credentials_added_accounts(Store *store, const GPtrArray *roster)
{
    GPtrArray *accounts = account_list_new();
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

bool credentials_reset(const ContestFolder *contest_folder, const Account *account, GError **error)
{
    g_autoptr(GPtrArray) issued = load_list(contest_folder, ISSUED_LIST, error);
    g_autoptr(GPtrArray) accounts = issued ? load_list(contest_folder, PRESENT_LIST, error) : NULL;
    if (!accounts)
        return false;
    Account *renewed = copy_account(account);
    g_free(renewed->password);
    renewed->password = password_generate();
    guint place = find_login(accounts, account->login);
    if (place < accounts->len)
        g_ptr_array_remove_index(accounts, place);
    g_ptr_array_insert(accounts, (gint)place, renewed);
    g_autoptr(GHashTable) known = index_new();
    index_passwords(known, issued);
    g_autofree char *issued_text = format_issued(known, accounts);
    g_autofree char *present_text = roster_format_passwords(accounts);
    if (!save_list(contest_folder, ISSUED_LIST, issued_text, error) ||
        !save_list(contest_folder, PRESENT_LIST, present_text, error))
        return false;
    g_autofree char *login = login_fold(account->login);
    Credential credential = load_credential(contest_folder->store, login, renewed);
    credential.is_reset = true;
    derive_key(contest_folder, login, &credential);
    store_credential(contest_folder->store, &credential);
    return true;
}

static void note_added(Store *store, const Account *account)
{
    store_write(
        store,
        "INSERT INTO added_accounts (login, name, role, organization, team_group, room, seat)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        TEXT(account->login), TEXT(account->name), TEXT(role_names[account->role]),
        TEXT(account->organization), TEXT(account->group), TEXT(account->room),
        TEXT(account->seat));
}

bool credentials_add(const ContestFolder *contest_folder, const Account *account, GError **error)
{
    if (!credentials_reset(contest_folder, account, error))
        return false;
    note_added(contest_folder->store, account);
    return true;
}

void credentials_inherit(const ContestFolder *contest_folder, Store *earlier)
{
    forget_keys(contest_folder->store);
    g_autoptr(GPtrArray) nobody = g_ptr_array_new();
    g_autoptr(GPtrArray) present = credentials_added_accounts(contest_folder->store, nobody);
    g_autoptr(GPtrArray) added = credentials_added_accounts(earlier, present);
    for (guint i = 0; i < added->len; i++)
        note_added(contest_folder->store, added->pdata[i]);
    g_autoptr(Rows) rows = store_read_all(
        earlier,
        "SELECT login, roster_origin FROM accounts WHERE is_reset AND roster_origin NOTNULL");
    while (rows_next(rows))
        store_write(contest_folder->store,
                    "UPDATE accounts SET is_reset = 1, roster_origin = ?2 WHERE login = ?1",
                    TEXT(rows_text(rows, 0)), TEXT(rows_text(rows, 1)));
}
