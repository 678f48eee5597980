#include "broker/scheduling/scheduler.h"

#include "broker/ledger/finals.h"
#include "broker/scheduling/queues.h"
#include "shared/base/print.h"

/* How long a try or a rerun waits for a tester that is able. */
#define EXERCISE_PATIENCE_MS (10 * MS_PER_S)

static void lease_free(void *data)
{
    Lease *lease = data;
    g_array_unref(lease->steps);
    g_free(lease);
}

void scheduler_add_run(Scheduler *scheduler, Run *run)
{
    GArray *rounds = scheduler->team_rounds;
    g_array_set_size(rounds, scheduler->ledger->members->len);
    uint32_t *round = &g_array_index(rounds, uint32_t, run->team->index);
    Job *job = job_new(scheduler->ledger, run, PURPOSE_FIRST);
    job->round = *round = MAX(*round + 1, scheduler->round);
    queues_add(scheduler, job);
}

void scheduler_add_rejudge(Scheduler *scheduler, Rejudge *rejudge)
{
    for (guint i = 0; i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (retrial->after.judging)
            continue;
        Job *job = job_new(scheduler->ledger, retrial->run, PURPOSE_REJUDGE);
        job->rejudge = rejudge;
        queues_add(scheduler, job);
    }
}

Scheduler *scheduler_new(Ledger *ledger)
{
    Scheduler *scheduler = g_new(Scheduler, 1);
    *scheduler = (Scheduler){.ledger = ledger,
                             .leases = g_ptr_array_new_with_free_func(lease_free),
                             .team_rounds = g_array_new(false, true, sizeof(uint32_t)),
                             .testers = testers_new()};
    for (guint i = 0; i < ledger->runs->len; i++)
        if (!((Run *)ledger->runs->pdata[i])->result.judging)
            scheduler_add_run(scheduler, ledger->runs->pdata[i]);
    for (guint i = 0; i < ledger->rejudges->len; i++)
        scheduler_add_rejudge(scheduler, ledger->rejudges->pdata[i]);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler)
{
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++)
        for (GList *link; (link = g_queue_pop_head_link(&scheduler->queues[purpose]));)
            job_free(link->data);
    g_array_unref(scheduler->team_rounds);
    g_ptr_array_unref(scheduler->leases);
    g_ptr_array_unref(scheduler->testers);
    g_free(scheduler);
}

void scheduler_drop_rejudge(Scheduler *scheduler, const Rejudge *rejudge)
{
    for (GList *link = scheduler->queues[PURPOSE_REJUDGE].head, *next; link; link = next) {
        next = link->next;
        Job *job = link->data;
        if (job->rejudge == rejudge) {
            queues_remove(scheduler, job);
            job_free(job);
        }
    }
}

static void restart_jobs(Scheduler *scheduler, const Problem *defective)
{
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        for (const GList *link = scheduler->queues[purpose].head; link; link = link->next) {
            Job *job = link->data;
            if (job->plan && (job->version != job->state->version || job->problem == defective))
                queues_begin_afresh(scheduler, job);
        }
    }
}

void scheduler_follow_limits(Scheduler *scheduler)
{
    restart_jobs(scheduler, NULL);
}

void scheduler_restart_problem(Scheduler *scheduler, uint32_t problem)
{
    restart_jobs(scheduler, scheduler->ledger->problems->pdata[problem]);
}

const GPtrArray *scheduler_testers(const Scheduler *scheduler)
{
    return scheduler->testers;
}

Tester *scheduler_add_tester(Scheduler *scheduler, const Member *member, const char *address)
{
    print_log("the tester %s has joined, from %s", member->account->login, address);
    return testers_join(scheduler->testers, member, address, scheduler->ledger->now_unix_ms);
}

Tester *scheduler_copy_tester(Scheduler *scheduler, const Tester *old, const Member *member)
{
    Tester *tester = testers_join(scheduler->testers, member, old->address, old->since_unix_ms);
    tester_set_offer(tester, old->offer);
    tester->judged_count = old->judged_count;
    tester->last_fault = g_strdup(old->last_fault);
    tester->is_withdrawn = old->is_withdrawn;
    return tester;
}

static void tell_places(Scheduler *scheduler)
{
    uint32_t place = 0;
    for (const GList *link = scheduler->queues[PURPOSE_FIRST].head; link; link = link->next) {
        const Job *job = link->data;
        if (job->run->stage != WIRE__STAGE__QUEUED)
            continue;
        uint32_t now = job->state->is_held ? 0 : ++place;
        if (job->run->queue_place != now)
            news_add(&scheduler->ledger->news, NEWS_RUNS, job->run);
        job->run->queue_place = now;
    }
    scheduler->places_mono_ms = now_mono_ms();
}

static void abandon_hopeless(Scheduler *scheduler, Purpose purpose)
{
    for (const GList *link = scheduler->queues[purpose].head, *next; link; link = next) {
        next = link->next;
        Job *job = link->data;
        if (now_mono_ms() - job->queued_mono_ms < EXERCISE_PATIENCE_MS ||
            job_has_able_tester(job, scheduler->testers))
            continue;
        queues_begin(scheduler, job);
        plan_abandon(job->plan, "no tester that is able is online");
        queues_settle(scheduler, job, NULL);
    }
}

void scheduler_tick(Scheduler *scheduler)
{
    Rejudge *finals = finals_start(scheduler->ledger);
    if (finals)
        scheduler_add_rejudge(scheduler, finals);
    leases_end_stalled(scheduler);
    if (now_mono_ms() - scheduler->places_mono_ms < MS_PER_S)
        return;
    tell_places(scheduler);
    abandon_hopeless(scheduler, PURPOSE_TRY);
    abandon_hopeless(scheduler, PURPOSE_RERUN);
}

const Judging *scheduler_progress(const Scheduler *scheduler, const Run *run)
{
    for (const GList *link = scheduler->queues[PURPOSE_FIRST].head; link; link = link->next) {
        const Job *job = link->data;
        if (job->run == run)
            return job->plan ? plan_judging(job->plan) : NULL;
    }
    return NULL;
}

const char *scheduler_missing_language(const Scheduler *scheduler, uint32_t *out_run)
{
    /* Most jobs are like another, and there may be very many. */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        for (const GList *link = scheduler->queues[purpose].head; link; link = link->next) {
            const Job *job = link->data;
            size_t kind = GPOINTER_TO_SIZE(job->run->language) * scheduler->ledger->problems->len +
                          job->run->problem;
            if (job->exercise || !g_hash_table_add(seen, GSIZE_TO_POINTER(kind)))
                continue;
            *out_run = job->run->id;
            const char *language = job_missing_language(job, scheduler->testers);
            if (language)
                return language;
        }
    }
    return NULL;
}
