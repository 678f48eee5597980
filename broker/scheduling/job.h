/* One judging under way, and which tester should get a part of it. */
#pragma once

#include "broker/ledger/rejudges.h"
#include "broker/scheduling/testers.h"
#include "shared/problem/plan.h"

/* In the order in which they are served. */
typedef enum { PURPOSE_FIRST, PURPOSE_TRY, PURPOSE_RERUN, PURPOSE_REJUDGE, PURPOSE_COUNT } Purpose;

typedef struct Exercise Exercise;

typedef struct {
    GList link; /* In its queue. */
    Purpose purpose;
    uint32_t round; /* A team has one first judging in each. */
    int64_t queued_mono_ms;
    Run *run;
    Rejudge *rejudge; /* Each is NULL unless the purpose calls for it. */
    Exercise *exercise;
    const Member *only_tester;
    const ProblemState *state;
    const char *version; /* Of the problem, when the plan was made. */
    const Problem *problem;
    Plan *plan; /* NULL until the first lease, since a rejudge may queue very many jobs. */

    bool is_samples_only;

    uint32_t lease_count;
    int64_t idle_since_mono_ms;
    int64_t compile_ms;
    int64_t tested_ms; /* By the wall clock, over tested_count tests. */
    uint32_t tested_count;

    GPtrArray *builders; /* Member: testers that have compiled it. */
    GPtrArray *failures; /* Member: one for each try that came to nothing. */
    uint32_t loss_count; /* Of testers that fell silent over it. */
} Job;

Job *job_new(const Ledger *ledger, Run *run, Purpose purpose);
void job_free(Job *job);

bool job_is_compiled(const Job *job);

typedef enum { SETBACK_FAULT, SETBACK_LOSS } Setback;

/* Counts a try that came to nothing, and says whether the job should be tried again. */
bool job_outlives(Job *job, Setback setback, const Tester *tester, const GPtrArray *testers);

/* If testers are online and none can do the job, a language that one of them lacks; else NULL. */
const char *job_missing_language(const Job *job, const GPtrArray *testers);

bool job_has_able_tester(const Job *job, const GPtrArray *testers);

/* Whether the tester can do some of it, and should rather than leave it to another. */
bool job_suits(const Job *job, const Tester *tester, const GPtrArray *testers);

/* How many tests the next lease should hold. */
uint32_t job_share(const Job *job, const Tester *tester);
