#include "shared/contest/account.h"

#include "shared/base/error.h"

const char *const role_names[ROLE_COUNT] = {
    [ROLE_TEAM] = "team",       [ROLE_JUDGE] = "judge",         [ROLE_ADMIN] = "admin",
    [ROLE_TESTER] = "tester",   [ROLE_SPECTATOR] = "spectator", [ROLE_VOLUNTEER] = "volunteer",
    [ROLE_STANDBY] = "standby",
};

bool role_is_jury(Role role)
{
    return role < ROLE_COUNT && (ROLE_BIT(role) & ROLES_JURY);
}

Account *account_new(const char *login, const char *name, Role role)
{
    Account *account = g_new(Account, 1);
    *account = (Account){
        .login = g_strdup(login),
        .name = g_strdup(name),
        .organization = g_strdup(""),
        .group = g_strdup(""),
        .room = g_strdup(""),
        .seat = g_strdup(""),
        .password = g_strdup(""),
        .role = role,
        .is_ranked = role == ROLE_TEAM,
    };
    return account;
}

void account_free(Account *account)
{
    g_free(account->login);
    g_free(account->name);
    g_free(account->organization);
    g_free(account->group);
    g_free(account->room);
    g_free(account->seat);
    g_free(account->password);
    g_free(account);
}

const Account *account_find(const GPtrArray *accounts, const char *login)
{
    for (guint i = 0; i < accounts->len; i++)
        if (g_ascii_strcasecmp(((const Account *)accounts->pdata[i])->login, login) == 0)
            return accounts->pdata[i];
    return NULL;
}

static const struct {
    const char *login;
    const char *name;
    Role role;
} standard[] = {
    {"admin", "Jury", ROLE_ADMIN},
    {"tester1", "Tester 1", ROLE_TESTER},
    {LOCAL_TESTER_LOGIN, "The jury machine's tester", ROLE_TESTER},
    {"standby", "Standby", ROLE_STANDBY},
};

void accounts_add_standard(GPtrArray *accounts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
        if (!account_find(accounts, standard[i].login))
            g_ptr_array_add(accounts,
                            account_new(standard[i].login, standard[i].name, standard[i].role));
}

Role login_standard_role(const char *folded_login)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
        if (g_str_equal(folded_login, standard[i].login))
            return standard[i].role;
    return ROLE_COUNT;
}

bool login_check(const char *login, GError **error)
{
    /* A login is typed, and is a word of a filter and a cell of a spreadsheet. */
    return g_regex_match_simple("^[\\p{L}\\p{N}_][-\\p{L}\\p{M}\\p{N}_.@+]{0,63}\\z", login, 0,
                                0) ||
           error_set(error, ERROR_INPUT,
                     "\"%.200s\" cannot be a login; use up to 64 letters, digits and _ . - @ +, "
                     "starting with a letter or a digit",
                     login);
}

char *login_fold(const char *login)
{
    if (g_str_is_ascii(login))
        return g_strstrip(g_ascii_strdown(login, -1));
    g_autofree char *valid = g_utf8_make_valid(login, -1);
    g_autofree char *folded = g_utf8_casefold(g_strstrip(valid), -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

GHashTable *account_positions_new(const GPtrArray *accounts)
{
    GHashTable *positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < accounts->len; i++)
        g_hash_table_insert(positions, login_fold(((const Account *)accounts->pdata[i])->login),
                            GUINT_TO_POINTER(i + 1));
    return positions;
}

bool logins_match(const char *a, const char *b)
{
    g_autofree char *folded_a = login_fold(a);
    g_autofree char *folded_b = login_fold(b);
    return g_str_equal(folded_a, folded_b);
}
