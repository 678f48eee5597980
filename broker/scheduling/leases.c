/* Leases: what a slot is given, and what comes of it. */
#include "broker/scheduling/exercise.h"
#include "broker/scheduling/queues.h"
#include "shared/base/print.h"
#include "shared/wire/convert.h"

#include <sodium.h>

bool scheduler_has_work(const Scheduler *scheduler, const Tester *tester)
{
    return queues_choose(scheduler, tester) != NULL;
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
    const Job *job = lease->job;
    bool is_try = job->purpose == PURPOSE_TRY;
    g_autoptr(Program) program =
        is_try ? program_copy(job->exercise->program) : run_program(ledger, job->run);
    Wire__Lease *message = wire_new(arena, lease);
    message->id = lease->id;
    message->run = job->run->id;
    message->problem_version = arena_text(arena, job->version);
    message->program = program_to_wire(arena, program);
    for (guint i = 0; i < lease->steps->len; i++)
        wire_append(arena, message, steps,
                    step_to_wire(arena, job->plan, g_array_index(lease->steps, uint32_t, i)));
    message->is_rerun = job->purpose == PURPOSE_RERUN || (job->rejudge && job->rejudge->author);
    message->keeps_streams = is_try;
    if (is_try && job->exercise->own_input)
        message->own_input = asset_to_wire(arena, job->exercise->own_input);
    message->awaits_compilation = !job_is_compiled(job);
    return message;
}

Wire__Lease *scheduler_lease(Scheduler *scheduler, Tester *tester, Arena *arena)
{
    Job *job = queues_choose(scheduler, tester);
    queues_begin(scheduler, job);
    if (job->purpose == PURPOSE_RERUN)
        job->only_tester = tester->member;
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
    queues_settle(scheduler, job, tester);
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
    tester->last_fault = job->run->id ? g_strdup_printf("run %u: %s", job->run->id, fault)
                                      : g_strdup_printf("a free try: %s", fault);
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
    queues_settle(scheduler, job, tester);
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
    queues_settle(scheduler, job, tester);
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
        2 * MAX_TOOL_WALL_MS + problem_longest_step_ms(problem, 5 * problem->limits.time_ms);
    return now_mono_ms() - lease->active_mono_ms > patience_ms;
}

void leases_end_stalled(Scheduler *scheduler)
{
    for (guint i; g_ptr_array_find_with_equal_func(scheduler->leases, NULL, is_stalled, &i);)
        fail_lease(scheduler, scheduler->leases->pdata[i], SETBACK_FAULT,
                   "the tester never finished", NULL);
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

uint32_t scheduler_lease_count(const Scheduler *scheduler)
{
    return scheduler->leases->len;
}
