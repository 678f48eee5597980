/* Who judges what.
 *
 * A job is one judging under way. A slot leases some of its tests at a time, so that idle slots
 * share a run and a fresh run never waits long behind a rejudge. A lease is only a hope: when its
 * tester fails, leaves or stalls, the tests go back, and a later word on that lease is ignored.
 * First judgings go in rounds, with one run of each team, so a team that floods delays only itself.
 * Nothing here is stored. After a restart, the jobs are the runs that have no judging. */
#pragma once

#include "broker/ledger/rejudges.h"
#include "broker/scheduling/testers.h"

typedef struct Scheduler Scheduler;
typedef struct Exercise Exercise;

Scheduler *scheduler_new(Ledger *ledger);
void scheduler_free(Scheduler *scheduler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scheduler, scheduler_free)

void scheduler_add_run(Scheduler *scheduler, Run *run);
void scheduler_add_rejudge(Scheduler *scheduler, Rejudge *rejudge);
void scheduler_drop_rejudge(Scheduler *scheduler, const Rejudge *rejudge);

/* Begins afresh each job whose problem has got other limits. */
void scheduler_follow_limits(Scheduler *scheduler);
/* Likewise each job on the problem. What testers still report of those is ignored. */
void scheduler_restart_problem(Scheduler *scheduler, uint32_t problem);

/* Testers come and go through the scheduler, since their leases depend on it. */
const GPtrArray *scheduler_testers(const Scheduler *scheduler);
Tester *scheduler_add_tester(Scheduler *scheduler, const Member *member, const char *address);
Tester *scheduler_copy_tester(Scheduler *scheduler, const Tester *old, const Member *member);
void scheduler_drop_tester(Scheduler *scheduler, Tester *tester);

bool scheduler_has_work(const Scheduler *scheduler, const Tester *tester);
Wire__Lease *scheduler_lease(Scheduler *scheduler, Tester *tester, Arena *arena); /* If it has. */
void scheduler_take_report(Scheduler *scheduler, Tester *tester, const Wire__Report *report);

/* A tester that is fetching files is not stalled. */
void scheduler_note_activity(Scheduler *scheduler, const Tester *tester);

/* What is due by the passing of time: places in the queue, stalled leases, and the full judging
 * after a round. */
void scheduler_tick(Scheduler *scheduler);

/* The first judging of the run, so far; NULL unless that is under way. */
const Judging *scheduler_progress(const Scheduler *scheduler, const Run *run);

/* The runs that the tester holds leases on, as uint32_t. */
GArray *scheduler_runs_of(const Scheduler *scheduler, const Tester *tester);
uint32_t scheduler_lease_count(const Scheduler *scheduler); /* The slots that are at work. */

/* A language that a waiting run needs and no online tester has, with that run; or NULL. */
const char *scheduler_missing_language(const Scheduler *scheduler, uint32_t *out_run);
