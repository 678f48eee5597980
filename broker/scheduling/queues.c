#include "broker/scheduling/queues.h"

#include "broker/ledger/finals.h"
#include "broker/ledger/judgings.h"
#include "broker/ledger/suspects.h"
#include "broker/scheduling/exercise.h"
#include "shared/base/print.h"

static StoreWork *begin_storing(const Scheduler *scheduler, const Job *job)
{
    g_autofree char *name = job->rejudge ? g_strdup_printf("the verdict of run %u in rejudge %u",
                                                           job->run->id, job->rejudge->id)
                                         : g_strdup_printf("the verdict of run %u", job->run->id);
    return store_begin_work(scheduler->ledger->store, name);
}

static bool is_set_aside(const Scheduler *scheduler, const Job *job)
{
    g_autoptr(StoreWork) work = begin_storing(scheduler, job);
    return !work;
}

void queues_add(Scheduler *scheduler, Job *job)
{
    if (!job->exercise && is_set_aside(scheduler, job)) {
        job_free(job);
        return;
    }
    GQueue *queue = &scheduler->queues[job->purpose];
    GList *earlier = queue->tail;
    while (earlier && ((const Job *)earlier->data)->round > job->round)
        earlier = earlier->prev;
    g_queue_insert_after_link(queue, earlier, &job->link);
    scheduler->ledger->news.has_health = true;
}

static void drop_leases(Scheduler *scheduler, Job *job)
{
    for (guint i = scheduler->leases->len; i-- > 0;)
        if (((Lease *)scheduler->leases->pdata[i])->job == job)
            g_ptr_array_remove_index(scheduler->leases, i);
    job->lease_count = 0;
    scheduler->ledger->news.has_health = true;
}

void queues_remove(Scheduler *scheduler, Job *job)
{
    drop_leases(scheduler, job);
    g_queue_unlink(&scheduler->queues[job->purpose], &job->link);
}

/* Tries leave a slot free for a run that may come, unless there is only one. */
static bool has_room_for_try(const Scheduler *scheduler)
{
    uint32_t slot_count = 0;
    for (guint i = 0; i < scheduler->testers->len; i++) {
        const Tester *tester = scheduler->testers->pdata[i];
        if (tester->is_online && !tester->is_withdrawn && !tester->member->is_drained)
            slot_count += tester->offer->slots;
    }
    uint32_t try_count = 0;
    for (guint i = 0; i < scheduler->leases->len; i++)
        try_count += ((const Lease *)scheduler->leases->pdata[i])->job->purpose == PURPOSE_TRY;
    return try_count == 0 || try_count + 1 < slot_count;
}

/* A job that nobody works on, or else one to help with. */
static Job *choose_from(const GQueue *queue, const Tester *tester, const GPtrArray *testers)
{
    Job *to_help = NULL;
    for (const GList *link = queue->head; link; link = link->next) {
        Job *job = link->data;
        if (!job_suits(job, tester, testers))
            continue;
        if (job->lease_count == 0)
            return job;
        to_help = to_help ? to_help : job;
    }
    return to_help;
}

Job *queues_choose(const Scheduler *scheduler, const Tester *tester)
{
    Job *job = NULL;
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT && !job; purpose++)
        if (scheduler->queues[purpose].head &&
            (purpose != PURPOSE_TRY || has_room_for_try(scheduler)))
            job = choose_from(&scheduler->queues[purpose], tester, scheduler->testers);
    return job;
}

void queues_begin(Scheduler *scheduler, Job *job)
{
    if (job->plan)
        return;
    scheduler->round = MAX(scheduler->round, job->round);
    job->version = job->state->version;
    job->is_samples_only =
        !job->exercise && finals_spare(scheduler->ledger, job->run, job->rejudge);
    job->plan = job->exercise && job->purpose == PURPOSE_TRY
                    ? plan_new_for_try(job->problem, job->exercise->own_input)
                : job->is_samples_only ? plan_new_for_samples(job->problem)
                                       : plan_new(job->problem);
}

void queues_begin_afresh(Scheduler *scheduler, Job *job)
{
    drop_leases(scheduler, job);
    g_clear_pointer(&job->plan, plan_free);
    if (job->purpose == PURPOSE_FIRST)
        runs_set_progress(scheduler->ledger, job->run, WIRE__STAGE__QUEUED, (Result){0});
}

static Result result_so_far(const Job *job, const Tester *tester)
{
    return (Result){.outcome = plan_judging(job->plan)->outcome,
                    .tester = g_intern_string(tester->member->account->login),
                    .is_in_full = !job->is_samples_only};
}

/* Under human judging a result is only advice, unless a judge has already spoken on its run. */
static bool is_advice(const Ledger *ledger, const Run *run, const Result *result)
{
    bool has_verdict =
        run->result.judging && !verdict_is_pending(run_ruled_attempt(ledger, run).verdict);
    return ledger->settings->has_human_judging && run->team->account->role == ROLE_TEAM &&
           result->outcome.verdict != VERDICT_JE && !has_verdict;
}

static void store_first(Ledger *ledger, const Job *job, Result result)
{
    Run *run = job->run;
    run->wait_ms = now_mono_ms() - job->queued_mono_ms;
    result.is_in_review = is_advice(ledger, run, &result);
    runs_set_result(ledger, run, judgings_add(ledger, run, 0, plan_judging(job->plan), result));
    suspects_count(ledger, run);
}

static void store_retrial(Ledger *ledger, const Job *job, Result result)
{
    Rejudge *rejudge = job->rejudge;
    result.is_in_review = is_advice(ledger, job->run, &result);
    result = judgings_add(ledger, job->run, rejudge->id, plan_judging(job->plan), result);
    rejudges_set_result(ledger, rejudge, job->run, result);
    if (!rejudge->author && rejudge->state == WIRE__REJUDGE_STATE__READY)
        rejudges_decide(ledger, rejudge, WIRE__REJUDGE_STATE__APPLIED, NULL, NULL, NULL);
}

static void finish(Scheduler *scheduler, Job *job, Tester *tester)
{
    queues_remove(scheduler, job);
    if (job->exercise) {
        job->exercise->done_count++;
        return;
    }
    g_autoptr(StoreWork) work = begin_storing(scheduler, job);
    (job->rejudge ? store_retrial : store_first)(scheduler->ledger, job,
                                                 result_so_far(job, tester));
    if (plan_judging(job->plan)->fault)
        print_log("run %u ended in a judge error: %s", job->run->id,
                  plan_judging(job->plan)->fault);
    tester->judged_count++;
    job_free(job);
}

void queues_settle(Scheduler *scheduler, Job *job, Tester *tester)
{
    if (plan_is_done(job->plan)) {
        finish(scheduler, job, tester);
    } else if (job->purpose == PURPOSE_FIRST) {
        Wire__Stage stage = job_is_compiled(job) ? WIRE__STAGE__TESTING
                            : job->lease_count   ? WIRE__STAGE__COMPILING
                                                 : WIRE__STAGE__QUEUED;
        runs_set_progress(scheduler->ledger, job->run, stage, result_so_far(job, tester));
    }
}
