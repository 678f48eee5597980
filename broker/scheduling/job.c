#include "broker/scheduling/job.h"

/* About how long a lease should keep a slot busy. */
#define LEASE_MS 50
#define YIELDING_LEASE_MS 10 /* Of work that must soon make way for a fresh run. */
#define MAX_TESTS_PER_LEASE 256
/* How long a job that nobody works on waits for the tester that has compiled it. */
#define LOYALTY_MS 200
/* Tries before a run is shown to the jury as a judge error. A lost tester is seldom the run's
 * doing, so that is forgiven more often. */
#define MAX_FAULTS 3
#define MAX_LOSSES 5

Job *job_new(const Ledger *ledger, Run *run, Purpose purpose)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.link = {.data = job},
                 .purpose = purpose,
                 .queued_mono_ms = now_mono_ms(),
                 .run = run,
                 .state = &ledger->problem_states[run->problem],
                 .problem = ledger->problems->pdata[run->problem],
                 .builders = g_ptr_array_new(),
                 .failures = g_ptr_array_new()};
    return job;
}

void job_free(Job *job)
{
    g_clear_pointer(&job->plan, plan_free);
    g_ptr_array_unref(job->builders);
    g_ptr_array_unref(job->failures);
    g_free(job);
}

bool job_is_compiled(const Job *job)
{
    return job->plan && plan_judging(job->plan)->compiler_output;
}

static const char *lacking_language(const Job *job, const Tester *tester)
{
    if (!problem_fixed_language(job->problem) && !tester_has_language(tester, job->run->language))
        return job->run->language;
    g_autoptr(GPtrArray) programs = problem_programs(job->problem);
    for (guint i = 0; i < programs->len; i++)
        if (!tester_has_language(tester, ((const Program *)programs->pdata[i])->language))
            return ((const Program *)programs->pdata[i])->language;
    return NULL;
}

static bool is_able(const Job *job, const Tester *tester)
{
    bool is_wanted =
        job->only_tester ? job->only_tester == tester->member : !tester->member->is_drained;
    return is_wanted && tester->is_online && !tester->is_withdrawn &&
           !lacking_language(job, tester);
}

bool job_has_able_tester(const Job *job, const GPtrArray *testers)
{
    for (guint i = 0; i < testers->len; i++)
        if (is_able(job, testers->pdata[i]))
            return true;
    return false;
}

const char *job_missing_language(const Job *job, const GPtrArray *testers)
{
    const char *language = NULL;
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        if (is_able(job, tester))
            return NULL;
        language = tester->is_online ? lacking_language(job, tester) : language;
    }
    return language;
}

static bool has_failed_on(const Job *job, const Tester *tester)
{
    return g_ptr_array_find(job->failures, tester->member, NULL);
}

static bool has_untried_tester(const Job *job, const GPtrArray *testers)
{
    for (guint i = 0; i < testers->len; i++)
        if (is_able(job, testers->pdata[i]) && !has_failed_on(job, testers->pdata[i]))
            return true;
    return false;
}

bool job_outlives(Job *job, Setback setback, const Tester *tester, const GPtrArray *testers)
{
    if (setback == SETBACK_LOSS)
        return ++job->loss_count < MAX_LOSSES;
    g_ptr_array_add(job->failures, (void *)tester->member);
    return job->failures->len < MAX_FAULTS || has_untried_tester(job, testers);
}

/* A second tester holds up the tests that it leases for as long as it compiles. */
static bool is_worth_another_compilation(const Job *job)
{
    int64_t left_ms = job->tested_ms * plan_open_count(job->plan) / MAX(job->tested_count, 1);
    return left_ms > 2 * job->compile_ms ||
           (job->lease_count == 0 && now_mono_ms() - job->idle_since_mono_ms > LOYALTY_MS);
}

bool job_suits(const Job *job, const Tester *tester, const GPtrArray *testers)
{
    if (job->state->is_held && !job->exercise)
        return false;
    if (!is_able(job, tester) || (has_failed_on(job, tester) && has_untried_tester(job, testers)))
        return false;
    if (!job_is_compiled(job))
        return job->lease_count == 0;
    return plan_open_count(job->plan) > 0 &&
           (g_ptr_array_find(job->builders, tester->member, NULL) ||
            is_worth_another_compilation(job));
}

uint32_t job_share(const Job *job, const Tester *tester)
{
    int64_t lease_ms = job->purpose == PURPOSE_FIRST ? LEASE_MS : YIELDING_LEASE_MS;
    int64_t by_time = lease_ms * job->tested_count / (job->tested_ms + job->tested_count + 1);
    int64_t by_slots = plan_open_count(job->plan) / MAX(tester->offer->slots, 1);
    return (uint32_t)CLAMP(MIN(by_time, by_slots), 1, MAX_TESTS_PER_LEASE);
}
