#include "broker/ledger/ledger.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/rejudges.h"
#include "broker/ledger/rulings.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

#include <string.h>

static void member_free(void *data)
{
    Member *member = data;
    g_free(member->login);
    g_ptr_array_unref(member->runs);
    g_free(member);
}

static void add_member(Ledger *ledger, Account *account)
{
    Member *member = g_new(Member, 1);
    *member =
        (Member){account, ledger->members->len, login_fold(account->login), g_ptr_array_new()};
    g_ptr_array_add(ledger->accounts, account);
    g_ptr_array_add(ledger->members, member);
    g_hash_table_insert(ledger->members_by_login, member->login, member);
}

static void load_former_accounts(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT login, name, role FROM accounts"
        " WHERE login IN (SELECT team FROM runs UNION SELECT team FROM clarifications)");
    while (rows_next(rows)) {
        if (ledger_member(ledger, rows_text(rows, 0)))
            continue;
        int role = text_index_of(rows_text(rows, 2), role_names, ROLE_COUNT);
        Account *account = account_new(rows_text(rows, 0), rows_text(rows, 1), MAX(role, 0));
        account->is_ranked = false;
        g_ptr_array_add(ledger->former_accounts, account);
        add_member(ledger, account);
        print_log("%s has left the roster: it cannot log in, and its runs stay, unranked",
                  account->login);
    }
}

static void load_members(Ledger *ledger)
{
    const GPtrArray *roster = ledger->edition->folder->accounts;
    for (guint i = 0; i < roster->len; i++)
        add_member(ledger, roster->pdata[i]);
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT public_key, login FROM accounts WHERE public_key IS NOT NULL");
    while (rows_next(rows))
        g_hash_table_insert(ledger->members_by_key, g_strdup(rows_text(rows, 0)),
                            ledger_member(ledger, rows_text(rows, 1)));
    load_former_accounts(ledger);
}

static char *load_contest_id(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT id FROM contest");
    return g_strdup(rows_next(rows) ? rows_text(rows, 0) : "");
}

Ledger *ledger_load(const Premises *premises, GError **error)
{
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .premises = premises,
        .edition = premises->edition,
        .settings = premises->edition->folder->settings,
        .problems = premises->edition->folder->problems,
        .store = premises->store,
        .contest_id = load_contest_id(premises->store),
        .accounts = g_ptr_array_new(),
        .former_accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free),
        .members = g_ptr_array_new_with_free_func(member_free),
        .members_by_login = g_hash_table_new(g_str_hash, g_str_equal),
        .members_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
        .rulings = rulings_new(),
        .are_finals_due = true,
        .number_lists =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .runs_by_id = g_hash_table_new(NULL, NULL),
        .clarifications = g_ptr_array_new_with_free_func((GDestroyNotify)clarification_free),
        .rejudges = g_ptr_array_new_with_free_func((GDestroyNotify)rejudge_free),
        .news = {.runs = g_ptr_array_new(),
                 .clarifications = g_ptr_array_new(),
                 .rejudges = g_ptr_array_new()},
    };
    load_members(ledger);
    timekeeping_start(ledger);
    rulings_load(ledger);
    runs_load(ledger);
    rejudges_load(ledger);
    clarifications_load(ledger);
    runs_score_all(ledger);
    /* Nothing was written, but this reports a read that failed. */
    return store_commit(ledger->store, error) ? g_steal_pointer(&ledger) : NULL;
}

void ledger_free(Ledger *ledger)
{
    g_clear_pointer(&ledger->true_standings, standings_free);
    g_clear_pointer(&ledger->public_standings, standings_free);
    g_clear_pointer(&ledger->terms, terms_free);
    GPtrArray *lists[] = {
        ledger->rulings,       ledger->accounts,  ledger->former_accounts,
        ledger->members,       ledger->runs,      ledger->clarifications,
        ledger->rejudges,      ledger->news.runs, ledger->news.clarifications,
        ledger->news.rejudges,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(ledger->members_by_login);
    g_hash_table_unref(ledger->members_by_key);
    g_hash_table_unref(ledger->runs_by_id);
    g_hash_table_unref(ledger->number_lists);
    g_free(ledger->contest_id);
    g_free(ledger);
}

Member *ledger_member(const Ledger *ledger, const char *folded_login)
{
    return folded_login ? g_hash_table_lookup(ledger->members_by_login, folded_login) : NULL;
}

Member *ledger_member_by_key(const Ledger *ledger, const char *key_hex)
{
    return key_hex ? g_hash_table_lookup(ledger->members_by_key, key_hex) : NULL;
}

int ledger_problem_by_id(const Ledger *ledger, const char *id)
{
    for (guint i = 0; id && i < ledger->problems->len; i++)
        if (strcmp(((const Problem *)ledger->problems->pdata[i])->id, id) == 0)
            return (int)i;
    return -1;
}

int ledger_problem_by_label(const Ledger *ledger, const char *label)
{
    for (guint i = 0; i < ledger->problems->len; i++)
        if (g_ascii_strcasecmp(((const Problem *)ledger->problems->pdata[i])->label, label) == 0)
            return (int)i;
    return -1;
}

bool news_are_waiting(const News *news)
{
    return news->is_everything || news->has_contest || news->has_health || news->runs->len ||
           news->clarifications->len || news->rejudges->len;
}

void news_clear(News *news)
{
    news->is_everything = news->has_contest = news->has_health = false;
    g_ptr_array_set_size(news->runs, 0);
    g_ptr_array_set_size(news->clarifications, 0);
    g_ptr_array_set_size(news->rejudges, 0);
}
