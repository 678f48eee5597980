/* The scheduler's state, for the files of this folder alone. */
#pragma once

#include "broker/scheduling/job.h"
#include "broker/scheduling/scheduler.h"

typedef struct {
    uint64_t id;
    Job *job;
    Tester *tester;
    GArray *steps; /* Those without a result yet, in order. */
    int64_t active_mono_ms;
} Lease;

struct Scheduler {
    Ledger *ledger;
    GQueue queues[PURPOSE_COUNT]; /* Job, by rising round. Each lends its own link. */
    uint32_t round;               /* The highest of a first judging that has begun. */
    GArray *team_rounds;          /* That of each member's latest run. */
    GPtrArray *leases;
    GPtrArray *testers;
    int64_t places_mono_ms; /* When the runs were last told their places. */
};

/* Takes the job. One whose verdict the store has set aside is freed at once. */
void queues_add(Scheduler *scheduler, Job *job);
void queues_remove(Scheduler *scheduler, Job *job); /* With its leases; it is not freed. */
Job *queues_choose(const Scheduler *scheduler, const Tester *tester); /* Or NULL. */

/* Gives the job its plan, if it has none. */
void queues_begin(Scheduler *scheduler, Job *job);
void queues_begin_afresh(Scheduler *scheduler, Job *job); /* Drops its leases and its plan. */

/* Ends the job if its plan is done; else shows how far it has come. Only an exercise may
 * have no tester. */
void queues_settle(Scheduler *scheduler, Job *job, Tester *tester);

/* Fails the leases whose testers still answer but never finish. */
void leases_end_stalled(Scheduler *scheduler);
