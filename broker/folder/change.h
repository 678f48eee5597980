/* A change of the configuration: a new reading of the organiser's files, set against the version in
 * the store. A restart, a reload and a preview all go through here. */
#pragma once

#include "broker/folder/credentials.h"
#include "broker/ledger/ledger.h"

typedef struct {
    Config *config;
    Credentials *credentials;
    Arena *arena;
    GString *differences;   /* A line for each, and for each rank that moves. */
    GString *kept_letters;  /* A line for each problem that the files would label otherwise. */
    Wire__Preview *preview; /* With the moves alone; NULL if the version is the same. */
    GError *refusal;        /* NULL, or why it may not be taken, and the cure. */

    /* The contest as it was then. */
    uint32_t last_decision;
    Phase phase;
} Change;

/* Takes the configuration, and gives its problems the letters that teams have seen. The store must
 * have a version. It changes nothing and reads through a connection of its own, so any thread may
 * call it.
 */
Change *change_assess(const ContestFolder *contest_folder, Config *config, GError **error);
void change_free(Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

/* False if the jury has decided something since, or a phase has begun. Assess it again then. */
bool change_is_current(const Change *change, const Ledger *ledger);

/* Writes it to the store and the log, for the next commit. The author is NULL at a restart. */
bool change_enter(const Change *change, Ledger *ledger, const Member *author, GError **error);

/* Logs why the stored version stays in force. It is an alert until a reload is taken. */
void change_refuse(ContestFolder *contest_folder, Ledger *ledger, const Member *author,
                   const GError *cause);

/* Whether teams have had the problems. */
bool contest_has_started(const Ledger *ledger);
