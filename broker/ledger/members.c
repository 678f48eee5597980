#include "broker/ledger/members.h"

#include "broker/folder/credentials.h"
#include "broker/ledger/rulings.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

void member_free(Member *member)
{
    g_free(member->login);
    g_ptr_array_unref(member->runs);
    g_ptr_array_unref(member->addresses);
    g_clear_pointer(&member->backlog, g_atomic_rc_box_release);
    g_free(member);
}

static void enter_room(Ledger *ledger, Member *team)
{
    char *room = login_fold(team->account->room);
    team->roommates = g_hash_table_lookup(ledger->rooms, room);
    team->roommates = team->roommates ? g_ptr_array_ref(team->roommates) : g_ptr_array_new();
    g_hash_table_insert(ledger->rooms, room, team->roommates);
    g_ptr_array_add(team->roommates, team);
}

static Member *enter(Ledger *ledger, Account *account)
{
    Member *member = g_new(Member, 1);
    *member = (Member){.account = account,
                       .index = ledger->members->len,
                       .login = login_fold(account->login),
                       .runs = g_ptr_array_new(),
                       .addresses = g_ptr_array_new_with_free_func(g_free),
                       .presence_unix_ms = ledger->now_unix_ms};
    g_ptr_array_add(ledger->accounts, account);
    g_ptr_array_add(ledger->members, member);
    g_hash_table_insert(ledger->members_by_login, member->login, member);
    if (account->role == ROLE_TEAM && *account->room)
        enter_room(ledger, member);
    ledger->has_volunteers |= account->role == ROLE_VOLUNTEER;
    return member;
}

static void load_former(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT login, name, role FROM accounts WHERE login IN (SELECT team FROM runs)"
        " OR login IN (SELECT team FROM clarifications)");
    while (rows_next(rows)) {
        if (ledger_member(ledger, rows_text(rows, 0)))
            continue;
        int role = text_index_of(rows_text(rows, 2), role_names, ROLE_COUNT);
        Account *account = account_new(rows_text(rows, 0), rows_text(rows, 1), MAX(role, 0));
        account->is_ranked = false;
        g_ptr_array_add(ledger->own_accounts, account);
        enter(ledger, account)->has_left = true;
    }
}

static void load_keys(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT public_key, login FROM accounts WHERE public_key IS NOT NULL");
    g_hash_table_remove_all(ledger->members_by_key);
    while (rows_next(rows))
        g_hash_table_insert(ledger->members_by_key, g_strdup(rows_text(rows, 0)),
                            ledger_member(ledger, rows_text(rows, 1)));
}

void members_load(Ledger *ledger)
{
    const GPtrArray *roster = ledger->config->files->accounts;
    ledger->own_accounts = credentials_added_accounts(ledger->store, roster);
    for (guint i = 0; i < roster->len; i++)
        enter(ledger, roster->pdata[i]);
    for (guint i = 0; i < ledger->own_accounts->len; i++)
        enter(ledger, ledger->own_accounts->pdata[i]);
    load_keys(ledger);
    load_former(ledger);
}

static bool check_newcomer(const Ledger *ledger, const Account *account, GError **error)
{
    g_autofree char *login = login_fold(account->login);
    const Member *holder = ledger_member(ledger, login);
    return login_check(account->login, error) &&
           (!holder || error_set(error, ERROR_INPUT, "the login %s belongs to %s; choose another",
                                 account->login, holder->account->name));
}

Member *members_add(Ledger *ledger, Account *account, GError **error)
{
    if (!check_newcomer(ledger, account, error) ||
        !credentials_add(ledger->contest_folder, account, error)) {
        account_free(account);
        return NULL;
    }
    g_ptr_array_add(ledger->own_accounts, account);
    Member *member = enter(ledger, account);
    load_keys(ledger);
    rulings_settle(ledger);
    news_add(&ledger->news, NEWS_MEMBERS, member);
    ledger->news.has_health = true;
    return member;
}

bool members_reset_password(Ledger *ledger, Member *member, GError **error)
{
    if (!credentials_reset(ledger->contest_folder, member->account, error))
        return false;
    load_keys(ledger);
    member->password_count++;
    return true;
}

void members_follow_ruling(Ledger *ledger, const Ruling *ruling)
{
    Member *member = ledger_member(ledger, ruling->team);
    if (!member)
        return;
    if (ruling->kind == RULING_DISABLE || ruling->kind == RULING_ENABLE)
        member->is_disabled = ruling->kind == RULING_DISABLE;
    if (ruling->kind == RULING_DRAIN || ruling->kind == RULING_UNDRAIN)
        member->is_drained = ruling->kind == RULING_DRAIN;
    if (ruling->kind == RULING_UNBIND || ruling->kind == RULING_BIND) {
        member->unbound_unix_ms = ruling->at_unix_ms;
        g_ptr_array_set_size(member->addresses, 0);
    }
    if (ruling->kind == RULING_BIND)
        g_ptr_array_add(member->addresses, g_strdup(ruling->address));
    news_add(&ledger->news, NEWS_MEMBERS, member);
}
