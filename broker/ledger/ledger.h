/* The contest as it stands: the store's facts in memory, and what follows from them.
 *
 * Each kind of fact has a file in this folder, with a function that records one (in the store and
 * here) and one that loads them all. Both go through the same code, so a restart arrives at the
 * same state. Nothing here knows of sockets or of who may see what. */
#pragma once

#include "broker/folder/contest_folder.h"
#include "broker/ledger/news.h"
#include "shared/scoring/standings.h"
#include "shared/wire/message.h"

typedef struct Backlog Backlog;

typedef struct {
    const Account *account;
    uint32_t index;       /* Its row in the standings. */
    char *login;          /* Folded, as the store has it. */
    GPtrArray *runs;      /* Run, oldest first. */
    GPtrArray *roommates; /* Member, itself among them; NULL unless it is a team in a room. */
    bool has_left;        /* The roster, so it cannot log in. */

    bool is_disabled; /* These three follow from the rulings. */
    bool is_drained;
    int64_t unbound_unix_ms;
    uint32_t password_count; /* Of resets since the ledger was loaded. */

    bool has_connected;
    GPtrArray *addresses; /* Since it was last unbound, the first one first. */
    uint32_t session_count;
    uint32_t console_count;
    int64_t presence_unix_ms; /* When it last came or went. */
    int64_t dropped_unix_ms;  /* When its last console fell silent, or 0. */

    int64_t try_mark_us; /* Both are for pace_take. */
    int64_t request_mark_us;
    Backlog *backlog; /* Or NULL. */
} Member;

typedef struct {
    const char *version; /* Interned. */
    bool is_held;
    bool needs_proof; /* This machine has not proved it, so each tester must. */
} ProblemState;

typedef struct Suspects Suspects;

typedef struct {
    const ContestFolder *contest_folder;
    const Config *config; /* The contest folder's when it was loaded. */
    const Settings *settings;
    const GPtrArray *problems;
    Store *store;
    char *contest_id;
    uint32_t epoch;             /* Both rise when a standby takes over. */
    uint32_t first_run;         /* The least number that a new run may get. */
    uint32_t replaced_by_epoch; /* Of the copy that has taken over from this broker, or 0. */
    ProblemState *problem_states;

    GPtrArray *accounts; /* The roster's, and own_accounts. */
    GPtrArray *own_accounts;
    GPtrArray *members; /* In the order of the accounts. */
    GHashTable *members_by_login;
    GHashTable *members_by_key;
    GHashTable *rooms; /* The roommates, by the room's folded name. */
    bool has_volunteers;
    GHashTable *claims;
    GHashTable *guessers; /* Guesser, by address. */
    int64_t free_bytes;   /* On the store's disk, when it was last looked at. */

    int64_t now_unix_ms;  /* The time of whatever is being done. */
    int64_t boot_unix_ms; /* The calendar time at which this machine's uptime was 0. */
    GPtrArray *rulings;
    Terms *terms;
    bool are_finals_due; /* Something has happened that finals_start should look at. */

    GPtrArray *runs;           /* By rising id, as are the other lists. */
    GHashTable *run_languages; /* Interned. */
    GPtrArray *clarifications;
    uint32_t last_clarification;
    GPtrArray *rejudges; /* But those that were discarded before the ledger was loaded. */
    GPtrArray *tasks;
    GHashTable *balloons;
    GQueue print_queue; /* The tasks that await the printer. */
    GPtrArray *outages;
    Suspects *suspects;

    GHashTable *number_lists; /* GArray of int64_t by its text; results share them. */

    Standings *true_standings;
    Standings *public_standings;
    News news;
} Ledger;

Ledger *ledger_load(const ContestFolder *contest_folder, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Looks at the disk. With too little room, nothing is written but what the jury decides: a commit
 * that fails would drop every session. */
void ledger_measure_room(Ledger *ledger);
bool ledger_has_room(const Ledger *ledger);

/* Each gives NULL, or -1, if there is none. */
Member *ledger_member(const Ledger *ledger, const char *folded_login);
Member *ledger_member_by_key(const Ledger *ledger, const char *key_hex);
int ledger_problem_by_id(const Ledger *ledger, const char *id);
int ledger_problem_by_label(const Ledger *ledger, const char *label);

/* The item of one of the lists, whose items all start with their id; or NULL. */
void *ledger_find(const GPtrArray *list, uint32_t id);
