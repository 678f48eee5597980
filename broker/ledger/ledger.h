/* The contest as it stands: the store's facts in memory, and what follows from them.
 *
 * Each kind of fact has a file in this folder, with a function that records one (in the store and
 * here) and one that loads them all. Both go through the same code, so a restart arrives at the
 * same state. Nothing here knows of sockets or of who may see what. */
#pragma once

#include "broker/premises.h"
#include "shared/scoring/standings.h"

typedef struct {
    const Account *account;
    uint32_t index;  /* Its row in the standings. */
    char *login;     /* Folded, as the store has it. */
    GPtrArray *runs; /* Run, oldest first. */
} Member;

/* What watchers have yet to be told. The lists borrow their items and may repeat them. */
typedef struct {
    bool is_everything;
    bool has_contest;
    bool has_health;
    GPtrArray *runs;
    GPtrArray *clarifications;
    GPtrArray *rejudges;
} News;

typedef struct {
    const Premises *premises;
    const Edition *edition; /* The premises' when it was loaded. */
    const Settings *settings;
    const GPtrArray *problems;
    Store *store;
    char *contest_id;

    GPtrArray *accounts;        /* The roster's, then those of former_accounts. */
    GPtrArray *former_accounts; /* Gone from the roster, but with runs or messages to their name. */
    GPtrArray *members;         /* In the order of the accounts. */
    GHashTable *members_by_login;
    GHashTable *members_by_key;

    int64_t now_unix_ms;  /* The time of whatever is being done. */
    int64_t boot_unix_ms; /* The calendar time at which this machine's uptime was 0. */
    GPtrArray *rulings;
    Terms *terms;
    bool are_finals_due; /* Something has happened that finals_start should look at. */

    GPtrArray *runs; /* Oldest first, as are the others. */
    GHashTable *runs_by_id;
    GPtrArray *clarifications;
    GPtrArray *rejudges; /* Those that were open at the start, or have been since. */

    GHashTable *number_lists; /* GArray of int64_t by its text; results share them. */

    Standings *true_standings;
    Standings *public_standings;
    News news;
} Ledger;

Ledger *ledger_load(const Premises *premises, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Each gives NULL, or -1, if there is none. */
Member *ledger_member(const Ledger *ledger, const char *folded_login);
Member *ledger_member_by_key(const Ledger *ledger, const char *key_hex);
int ledger_problem_by_id(const Ledger *ledger, const char *id);
int ledger_problem_by_label(const Ledger *ledger, const char *label);

bool news_are_waiting(const News *news);
void news_clear(News *news);
