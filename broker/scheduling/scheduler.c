#include "broker/scheduling/scheduler.h"

#include "broker/ledger/finals.h"
#include "broker/ledger/judgings.h"
#include "broker/scheduling/job.h"
#include "shared/base/print.h"
#include "shared/wire/convert.h"

#include <sodium.h>

typedef struct {
    uint64_t id;
    Job *job;
    Tester *tester;
    GArray *steps; /* Those without a result yet, in order. */
    int64_t active_mono_ms;
} Lease;

enum { QUEUE_FRESH, QUEUE_REJUDGE, QUEUE_COUNT };

struct Scheduler {
    Ledger *ledger;
    GQueue queues[QUEUE_COUNT]; /* Job, oldest first. */
    GPtrArray *leases;
    GPtrArray *testers;
};

static void lease_free(void *data)
{
    Lease *lease = data;
    g_array_unref(lease->steps);
    g_free(lease);
}

static GQueue *queue_of(Scheduler *scheduler, const Job *job)
{
    return &scheduler->queues[job->rejudge ? QUEUE_REJUDGE : QUEUE_FRESH];
}

void scheduler_add_run(Scheduler *scheduler, Run *run)
{
    g_queue_push_tail(&scheduler->queues[QUEUE_FRESH], job_new(scheduler->ledger, run, NULL));
    scheduler->ledger->news.has_health = true;
}

void scheduler_add_rejudge(Scheduler *scheduler, Rejudge *rejudge)
{
    for (guint i = 0; i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (!retrial->after.judging)
            g_queue_push_tail(&scheduler->queues[QUEUE_REJUDGE],
                              job_new(scheduler->ledger, retrial->run, rejudge));
    }
}

Scheduler *scheduler_new(Ledger *ledger)
{
    Scheduler *scheduler = g_new(Scheduler, 1);
    *scheduler = (Scheduler){.ledger = ledger,
                             .leases = g_ptr_array_new_with_free_func(lease_free),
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
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        g_queue_clear_full(&scheduler->queues[i], (GDestroyNotify)job_free);
    g_ptr_array_unref(scheduler->leases);
    g_ptr_array_unref(scheduler->testers);
    g_free(scheduler);
}

static void remove_job(Scheduler *scheduler, GList *link)
{
    Job *job = link->data;
    for (guint i = scheduler->leases->len; i-- > 0;)
        if (((Lease *)scheduler->leases->pdata[i])->job == job)
            g_ptr_array_remove_index(scheduler->leases, i);
    g_queue_delete_link(queue_of(scheduler, job), link);
    job_free(job);
    scheduler->ledger->news.has_health = true;
}

void scheduler_drop_rejudge(Scheduler *scheduler, const Rejudge *rejudge)
{
    for (GList *link = scheduler->queues[QUEUE_REJUDGE].head, *next; link; link = next) {
        next = link->next;
        if (((Job *)link->data)->rejudge == rejudge)
            remove_job(scheduler, link);
    }
}

/* Stores the job's judging if it is done, which ends the job; else shows how far it has come. */
static void settle_job(Scheduler *scheduler, Job *job, Tester *tester)
{
    Ledger *ledger = scheduler->ledger;
    const Judging *judging = plan_judging(job->plan);
    Result result = {.outcome = judging->outcome,
                     .tester = g_intern_string(tester->member->account->login),
                     .is_in_full = !job->is_samples_only};
    if (!plan_is_done(job->plan)) {
        Wire__Stage stage = job_is_compiled(job) ? WIRE__STAGE__TESTING
                            : job->lease_count   ? WIRE__STAGE__COMPILING
                                                 : WIRE__STAGE__QUEUED;
        if (!job->rejudge)
            runs_set_progress(ledger, job->run, stage, result);
        return;
    }
    Rejudge *rejudge = job->rejudge;
    result = judgings_add(ledger, job->run, rejudge ? rejudge->id : 0, judging, result);
    if (rejudge)
        rejudges_set_result(ledger, rejudge, job->run, result);
    else
        runs_set_result(ledger, job->run, result);
    if (judging->fault)
        print_log("run %u ended in a judge error: %s", job->run->id, judging->fault);
    tester->judged_count++;
    remove_job(scheduler, g_queue_find(queue_of(scheduler, job), job));
    if (rejudge && !rejudge->author && rejudge->state == WIRE__REJUDGE_STATE__READY)
        rejudges_decide(ledger, rejudge, WIRE__REJUDGE_STATE__APPLIED, NULL, NULL);
}

/* A job that nobody works on, or else one to help with; fresh runs before any rejudge. */
static Job *choose_job(const Scheduler *scheduler, const Tester *tester)
{
    Job *to_help = NULL;
    for (size_t i = 0; i < QUEUE_COUNT && !to_help; i++) {
        for (const GList *link = scheduler->queues[i].head; link; link = link->next) {
            Job *job = link->data;
            if (!job_suits(job, tester, scheduler->testers))
                continue;
            if (job->lease_count == 0)
                return job;
            to_help = to_help ? to_help : job;
        }
    }
    return to_help;
}

bool scheduler_has_work(const Scheduler *scheduler, const Tester *tester)
{
    return choose_job(scheduler, tester) != NULL;
}

static Wire__Step *step_to_wire(Arena *arena, const Plan *plan, uint32_t number)
{
    Grading grading = plan_grading(plan, number);
    Wire__Step *step = wire_new(arena, step);
    step->number = number;
    step->is_grading = grading.input != NULL;
    if (step->is_grading) {
        step->grader_input = arena_text(arena, grading.input);
        step->grader_arguments = arena_texts(arena, grading.arguments, &step->n_grader_arguments);
    }
    return step;
}

static Wire__Lease *lease_to_wire(Arena *arena, const Ledger *ledger, const Lease *lease)
{
    const Run *run = lease->job->run;
    g_autoptr(Program) program = run_program(ledger, run);
    Wire__Lease *message = wire_new(arena, lease);
    message->id = lease->id;
    message->run = run->id;
    message->problem_version = arena_text(
        arena, g_array_index(ledger->edition->problem_versions, Digest, run->problem).hex);
    message->program = program_to_wire(arena, program);
    for (guint i = 0; i < lease->steps->len; i++)
        wire_append(
            arena, message, steps,
            step_to_wire(arena, lease->job->plan, g_array_index(lease->steps, uint32_t, i)));
    message->is_rerun = lease->job->rejudge && lease->job->rejudge->author;
    message->awaits_compilation = !job_is_compiled(lease->job);
    return message;
}

Wire__Lease *scheduler_lease(Scheduler *scheduler, Tester *tester, Arena *arena)
{
    Job *job = choose_job(scheduler, tester);
    if (!job->plan) {
        job->is_samples_only = finals_spare(scheduler->ledger, job->run, job->rejudge);
        job->plan = (job->is_samples_only ? plan_new_for_samples : plan_new)(job->problem);
    }
    Lease *lease = g_new(Lease, 1);
    *lease = (Lease){0, job, tester, g_array_new(false, false, sizeof(uint32_t)), now_mono_ms()};
    /* Random, so that it is never the id of a lease from before a restart. */
    randombytes_buf(&lease->id, sizeof lease->id);
    for (uint32_t test, share = job_share(job, tester); share-- && plan_take(job->plan, &test);)
        g_array_append_val(lease->steps, test);
    g_ptr_array_add(scheduler->leases, lease);
    job->lease_count++;
    scheduler->ledger->news.has_health = true;
    Wire__Lease *message = lease_to_wire(arena, scheduler->ledger, lease);
    settle_job(scheduler, job, tester);
    return message;
}

static void give_back(Scheduler *scheduler, Lease *lease)
{
    Job *job = lease->job;
    for (guint i = 0; i < lease->steps->len; i++)
        plan_give_back(job->plan, g_array_index(lease->steps, uint32_t, i));
    g_ptr_array_remove(scheduler->leases, lease);
    job->lease_count--;
    job->idle_since_mono_ms = now_mono_ms();
    scheduler->ledger->news.has_health = true;
}

/* Ends all of the tester's leases on the job, since one trouble strikes each of its slots. When the
 * job is given up, a checker's failure is recorded at its test, which an earlier one may outrank.
 */
static void fail_lease(Scheduler *scheduler, Lease *lease, Setback setback, const char *fault,
                       TestResult *failure)
{
    Job *job = lease->job;
    Tester *tester = lease->tester;
    g_autoptr(TestResult) result = failure;
    g_free(tester->last_fault);
    tester->last_fault = g_strdup_printf("run %u: %s", job->run->id, fault);
    print_log("%s, %s", tester->member->account->login, tester->last_fault);
    bool is_given_up = !job_outlives(job, setback, tester, scheduler->testers);
    if (is_given_up && result)
        plan_record(job->plan, g_steal_pointer(&result));
    else if (is_given_up)
        plan_abandon(job->plan, fault);
    for (guint i = scheduler->leases->len; i-- > 0;) {
        Lease *each = scheduler->leases->pdata[i];
        if (each->job == job && each->tester == tester)
            give_back(scheduler, each);
    }
    settle_job(scheduler, job, tester);
}

/* Returns whether the lease still stands. */
static bool take_result(Scheduler *scheduler, Lease *lease, const Wire__TestResult *message)
{
    Job *job = lease->job;
    g_autoptr(TestResult) result = test_result_from_wire(message);
    if (!result || !job_is_compiled(job) || lease->steps->len == 0 ||
        g_array_index(lease->steps, uint32_t, 0) != result->test) {
        fail_lease(scheduler, lease, SETBACK_FAULT, "the tester's report made no sense", NULL);
        return false;
    }
    if (result->verdict == VERDICT_JE) {
        fail_lease(scheduler, lease, SETBACK_FAULT, message->message, g_steal_pointer(&result));
        return false;
    }
    g_array_remove_index(lease->steps, 0);
    job->tested_ms += CLAMP(result->wall_ms, 0, MS_PER_HOUR);
    job->tested_count++;
    plan_record(job->plan, g_steal_pointer(&result));
    return true;
}

static Lease *find_lease(const Scheduler *scheduler, const Tester *tester, uint64_t id)
{
    for (guint i = 0; i < scheduler->leases->len; i++) {
        Lease *lease = scheduler->leases->pdata[i];
        if (lease->id == id && lease->tester == tester)
            return lease;
    }
    return NULL;
}

void scheduler_take_report(Scheduler *scheduler, Tester *tester, const Wire__Report *report)
{
    if (!report->lease) {
        tester->is_withdrawn = *report->fault;
        if (tester->is_withdrawn)
            wire_read_text(&tester->last_fault, report->fault);
        scheduler->ledger->news.has_health = true;
    }
    Lease *lease = find_lease(scheduler, tester, report->lease);
    if (!lease)
        return;
    Job *job = lease->job;
    const Wire__Compilation *compilation = report->compilation;
    const char *fault = *report->fault ? report->fault : NULL;
    if (compilation && job_is_compiled(job) && !compilation->has_succeeded) {
        fault = "the run compiles on another tester, but not on this one";
    } else if (compilation) {
        plan_record_compilation(job->plan, compilation->has_succeeded, compilation->output);
        job->compile_ms = now_mono_ms() - lease->active_mono_ms;
    }
    if (!fault && !g_ptr_array_find(job->builders, tester->member, NULL))
        g_ptr_array_add(job->builders, (void *)tester->member);
    lease->active_mono_ms = now_mono_ms();

    for (size_t i = 0; i < report->n_results; i++)
        if (!take_result(scheduler, lease, report->results[i]))
            return;
    if (fault) {
        fail_lease(scheduler, lease, SETBACK_FAULT, fault, NULL);
        return;
    }
    if (report->is_final)
        give_back(scheduler, lease);
    settle_job(scheduler, job, tester);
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

static gboolean is_held_by(const void *lease, const void *tester)
{
    return ((const Lease *)lease)->tester == tester;
}

void scheduler_drop_tester(Scheduler *scheduler, Tester *tester)
{
    print_log("the tester %s is gone", tester->member->account->login);
    /* Ending one lease may end others, so each search starts afresh. */
    for (guint i; g_ptr_array_find_with_equal_func(scheduler->leases, tester, is_held_by, &i);)
        fail_lease(scheduler, scheduler->leases->pdata[i], SETBACK_LOSS, "the tester went silent",
                   NULL);
    testers_leave(scheduler->testers, tester, scheduler->ledger->now_unix_ms);
}

void scheduler_note_activity(Scheduler *scheduler, const Tester *tester)
{
    for (guint i = 0; i < scheduler->leases->len; i++)
        if (is_held_by(scheduler->leases->pdata[i], tester))
            ((Lease *)scheduler->leases->pdata[i])->active_mono_ms = now_mono_ms();
}

static gboolean is_stalled(const void *item, const void *unused)
{
    const Lease *lease = item;
    const Problem *problem = lease->job->problem;
    /* Room to compile a solution and a checker, and for a step in a language with a large factor.
     */
    int64_t patience_ms =
        2 * MOST_TOOL_WALL_MS + problem_longest_step_ms(problem, 5 * problem->limits.time_ms);
    return now_mono_ms() - lease->active_mono_ms > patience_ms;
}

void scheduler_tick(Scheduler *scheduler)
{
    Rejudge *finals = finals_start(scheduler->ledger);
    if (finals)
        scheduler_add_rejudge(scheduler, finals);
    for (guint i; g_ptr_array_find_with_equal_func(scheduler->leases, NULL, is_stalled, &i);)
        fail_lease(scheduler, scheduler->leases->pdata[i], SETBACK_FAULT,
                   "the tester never finished", NULL);
}

const Judging *scheduler_progress(const Scheduler *scheduler, const Run *run)
{
    for (const GList *link = scheduler->queues[QUEUE_FRESH].head; link; link = link->next) {
        const Job *job = link->data;
        if (job->run == run)
            return job->plan ? plan_judging(job->plan) : NULL;
    }
    return NULL;
}

GArray *scheduler_runs_of(const Scheduler *scheduler, const Tester *tester)
{
    GArray *runs = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < scheduler->leases->len; i++) {
        const Lease *lease = scheduler->leases->pdata[i];
        if (lease->tester == tester)
            g_array_append_val(runs, lease->job->run->id);
    }
    return runs;
}

const char *scheduler_missing_language(const Scheduler *scheduler, uint32_t *out_run)
{
    for (size_t i = 0; i < QUEUE_COUNT; i++) {
        for (const GList *link = scheduler->queues[i].head; link; link = link->next) {
            const Job *job = link->data;
            *out_run = job->run->id;
            const char *language = job_missing_language(job, scheduler->testers);
            if (language)
                return language;
        }
    }
    return NULL;
}
