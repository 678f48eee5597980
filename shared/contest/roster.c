#include "shared/contest/roster.h"

#include "shared/base/text_file.h"
#include "shared/base/units.h"
#include "shared/contest/csv_file.h"

#include <string.h>

#define LARGEST_ROSTER_BYTES (16 * MIB)

static const Key account_keys[] = {
    {"login", KEY_LINE(Account, login), .also = "username", .is_required = true},
    {"name", KEY_LINE(Account, name), .also = "team_name full_name", .is_required = true},
    {"organization", KEY_LINE(Account, organization), .also = "organisation"},
    {"group", KEY_LINE(Account, group)},
    {"room", KEY_LINE(Account, room)},
    {"seat", KEY_LINE(Account, seat)},
    {"password", KEY_TEXT(Account, password)},
    {"role", KEY_ENUM(Account, role, role_names)},
    {"ranked", KEY_FLAG(Account, is_ranked)},
    {0},
};

/* The accounts that Agon makes unless the roster lists them. */
static const struct {
    const char *login;
    Role role;
} own_accounts[] = {{"admin", ROLE_ADMIN}, {"tester1", ROLE_TESTER}};

/* A login is typed, and is a word of a filter and a cell of a spreadsheet. */
static bool is_login(const char *login)
{
    return g_regex_match_simple("^[\\p{L}\\p{N}_][-\\p{L}\\p{M}\\p{N}_.@+]{0,63}$", login, 0, 0);
}

static void check_login(const Value *row, const Account *account, GHashTable *rows_by_login)
{
    char *folded = login_fold(account->login);
    const Value *earlier = g_hash_table_lookup(rows_by_login, folded);
    if (!is_login(account->login))
        value_error(row,
                    "\"%s\" cannot be a login; use up to 64 letters, digits and _ . - @ +, "
                    "starting with a letter or a digit",
                    account->login);
    else if (earlier)
        value_error(row,
                    "the login %s is already on line %u, and letter case does not count; give "
                    "each account its own",
                    account->login, earlier->line);
    for (size_t i = 0; i < G_N_ELEMENTS(own_accounts); i++)
        if (strcmp(folded, own_accounts[i].login) == 0 && account->role != own_accounts[i].role)
            value_error(row, "the login %s is kept for the role %s; choose another", folded,
                        role_names[own_accounts[i].role]);
    g_hash_table_insert(rows_by_login, folded, (void *)(earlier ? earlier : row));
}

static GPtrArray *account_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)account_free);
}

static void read_accounts(const Value *rows, GPtrArray *accounts)
{
    g_autoptr(GHashTable) rows_by_login =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < value_count(rows); i++) {
        Account *account = account_new("", "", ROLE_TEAM);
        g_ptr_array_add(accounts, account);
        keys_read(value_at(rows, i), account_keys, account);
        account->is_ranked &= account->role == ROLE_TEAM;
        if (*account->login)
            check_login(value_at(rows, i), account, rows_by_login);
    }
}

GPtrArray *roster_load(const char *path, const char *encoding, Findings *findings)
{
    const TextFileKind kind = {
        .encoding = encoding,
        .cure = "save it as UTF-8, or name its encoding in contest.yaml, as in "
                "\"encoding: windows-1251\" or \"encoding: utf-16\"",
        .limit_bytes = LARGEST_ROSTER_BYTES,
    };
    unsigned earlier_errors = findings->error_count;
    GPtrArray *accounts = account_list_new();
    g_autofree char *text = text_file_read(path, &kind, findings);
    g_autoptr(Document) table = text ? csv_table_parse(text, account_keys, path, findings) : NULL;
    if (table)
        read_accounts(table->root, accounts);
    if (findings->error_count > earlier_errors)
        g_ptr_array_set_size(accounts, 0);
    return accounts;
}

char *roster_format_passwords(const GPtrArray *accounts)
{
    GString *csv = g_string_new("login,password,role,name,room,seat\n");
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        const char *texts[] = {role_names[account->role],
                               *account->name ? account->name : account->login, account->room,
                               account->seat};
        csv_append_cell(csv, account->login);
        csv_append_cell(g_string_append_c(csv, ','), account->password);
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            csv_append_text(g_string_append_c(csv, ','), texts[j]);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, false);
}
