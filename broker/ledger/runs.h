/* Runs, their sources, and their part in the standings. */
#pragma once

#include "broker/ledger/ledger.h"
#include "shared/problem/judging.h"
#include "shared/wire/message.h"

/* A judging as the ledger remembers it; the store has the details. */
typedef struct {
    uint32_t judging; /* Its id in the store; 0 while it is under way. */
    Outcome outcome;
    const char *tester; /* Interned, or NULL, as is the problem's version. */
    const char *version;
    int64_t failure_print; /* Equal for equal wrong outputs on one test; else 0. */
    bool is_in_review;     /* It is only advice so far. */
    bool is_rejudged;
    bool is_in_full;              /* Not on the samples alone. */
    const GArray *subtask_scores; /* Each is NULL, or the ledger's. */
    const GArray *cases_ms;
} Result;

typedef struct {
    uint32_t id;
    uint32_t problem;
    Member *team;
    const char *language;  /* Interned. */
    const char *file_name; /* Of the first source; interned too. */
    int64_t received_unix_ms;
    int64_t wait_ms;   /* For its first result. */
    Wire__Stage stage; /* Of its first judging. */
    uint32_t queue_place;
    Result result; /* The current one. */
} Run;

void runs_load(Ledger *ledger); /* But not those whose problem has left the contest. */

/* The stamp has the team, the problem, the language and the time; and the id, or 0 for the next. */
Run *runs_add(Ledger *ledger, Run stamp, const Wire__Submit *submit, const char *address);
Run *runs_find(const Ledger *ledger, uint32_t id); /* Or NULL. */

/* Shows how far the first judging has come. */
void runs_set_progress(Ledger *ledger, Run *run, Wire__Stage stage, Result so_far);
void runs_set_result(Ledger *ledger, Run *run, Result result);

Wire__Stage run_stage(const Ledger *ledger, const Run *run); /* With a ruling or a review. */
bool run_is_outdated(const Ledger *ledger, const Run *run);  /* Its problem has changed since. */
int64_t run_contest_ms(const Ledger *ledger, const Run *run);
bool run_counts(const Ledger *ledger, const Run *run); /* A team's, in time, and not ignored. */
Attempt run_ruled_attempt(const Ledger *ledger,
                          const Run *run); /* With the jury's verdict, if any. */

Digest run_sources_digest(const Ledger *ledger, const Run *run); /* See wire_sources_digest. */

/* The run's files, as assets with digests and no paths. */
Program *run_program(const Ledger *ledger, const Run *run);
Digest runs_keep_source(Ledger *ledger, const Wire__Source *source);
GBytes *runs_source(const Ledger *ledger, const char *digest); /* Or NULL. */

/* Computes both standings from nothing, as after a ruling. The earlier ones' terms must exist. */
void runs_score_all(Ledger *ledger);

/* New standings of all runs, and the way to give one of them another result there. */
Standings *runs_score(const Ledger *ledger, StandingsView view);
void run_score_as(const Ledger *ledger, const Run *run, const Result *result, Standings *standings);
