/* Rejudges. Runs are tried on the side, and nothing changes until the jury applies the results.
 * Rejudges may overlap; one whose trials have been overtaken can only be discarded.
 * One that was applied can be undone, for as long as no later one stands on any of its runs. */
#pragma once

#include "broker/ledger/runs.h"

typedef struct {
    Run *run;
    Result before; /* Once the rejudge is applied. */
    Result after;  /* Its `judging` is 0 until the run has been tried. */
} Retrial;

typedef struct {
    uint32_t id;
    Wire__RejudgeState state;
    char *author; /* NULL for the broker's own, which is applied as soon as it is ready. */
    char *filter;
    char *reason;
    GArray *retrials; /* By rising run. */
    uint32_t tried_count;
} Rejudge;

void rejudge_free(Rejudge *rejudge);
bool rejudge_decision_is_known(const char *name); /* As the store has it. */
bool rejudge_is_open(const Rejudge *rejudge);

void rejudges_load(Ledger *ledger);
void rejudges_load_decisions(Ledger *ledger);              /* Once the results are loaded. */
Rejudge *rejudges_find(const Ledger *ledger, uint32_t id); /* Or NULL. */

/* The runs must be judged, oldest first, and at least one. */
Rejudge *rejudges_start(Ledger *ledger, const Member *author, const char *filter,
                        const char *reason, const GPtrArray *runs);
void rejudges_set_result(Ledger *ledger, Rejudge *rejudge, const Run *run, Result result);

/* The decision is applied, discarded or undone. Teams are told of verdicts and scores that change.
 * The reason may be NULL. */
bool rejudges_decide(Ledger *ledger, Rejudge *rejudge, Wire__RejudgeState decision,
                     const Member *author, const char *reason, GError **error);

/* The result that the retrial replaces, or would. */
const Result *retrial_before(const Retrial *retrial);
const Result *retrial_after(const Retrial *retrial); /* With a review that has ended since. */
