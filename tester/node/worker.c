#include "tester/node/worker.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/wire/convert.h"
#include "tester/judging/trial.h"
#include "tester/slots/job.h"

/* A lease ends with the test during which this much time has passed. So a slot is soon free for a
 * fresh run, and soon stops testing one that has failed elsewhere. */
#define LEASE_SLICE_MS 100
/* Results gather for so long, unless the lease ends first. */
#define REPORT_MS 20

typedef struct {
    Slot *slot;
    Relay *relay;
    Fetcher *fetcher;
} Worker;

static bool senseless(GError **error)
{
    return error_set(error, ERROR_UNAVAILABLE, "the broker sent work that makes no sense");
}

static Trial *prepare(const Worker *worker, const Wire__Lease *lease, GError **error)
{
    const Problem *problem =
        fetcher_get_proved_problem(worker->fetcher, worker->slot, lease->problem_version, error);
    if (!problem)
        return NULL;
    g_autoptr(Program) program =
        program_from_wire(lease->program, worker->slot->pool->cache->files_dir);
    g_autoptr(GPtrArray) common = problem_common_assets(problem);
    bool is_here = program ? fetcher_get_files(worker->fetcher, program->files, error) &&
                                 fetcher_get_files(worker->fetcher, common, error)
                           : senseless(error);
    return is_here ? trial_prepare(worker->slot, problem, program, error) : NULL;
}

static Wire__Request *start_report(Arena *arena, const Wire__Lease *lease)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REPORT);
    request->report->lease = lease->id;
    return request;
}

static void report_compilation(const Worker *worker, const Wire__Lease *lease, const Build *build)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = start_report(arena, lease);
    request->report->compilation = wire_new(arena, compilation);
    request->report->compilation->has_succeeded = build->has_succeeded;
    request->report->compilation->output = arena_text(arena, build->team_output);
    relay_post(worker->relay, request);
}

static TestResult *run_step(const Worker *worker, const Trial *trial, const Wire__Step *step,
                            GError **error)
{
    const Problem *problem = trial->problem;
    if (step->is_grading ? !problem->grader : step->number >= problem->tests->len) {
        senseless(error);
        return NULL;
    }
    if (!step->is_grading) {
        g_autoptr(GPtrArray) files = test_assets(problem->tests->pdata[step->number]);
        return fetcher_get_files(worker->fetcher, files, error)
                   ? trial_run_test(trial, worker->slot, step->number, error)
                   : NULL;
    }
    g_auto(GStrv) arguments = NULL;
    wire_read_texts(&arguments, step->grader_arguments, step->n_grader_arguments);
    return trial_run_step(trial, worker->slot, step->number,
                          (Grading){step->grader_input, arguments}, error);
}

/* The problem with the contestant's input for its only test, and nothing to check the output. */
static TestResult *run_own_input(const Worker *worker, const Trial *trial, const Wire__Asset *input,
                                 GError **error)
{
    g_autoptr(Asset) file = asset_from_wire(input, worker->slot->pool->cache->files_dir);
    if (!file)
        senseless(error);
    if (!file || !fetcher_get_file(worker->fetcher, file, error))
        return NULL;
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func((GDestroyNotify)test_free);
    g_ptr_array_add(tests, test_new("input", file->path, file->path));
    Problem problem = *trial->problem;
    problem.tests = tests;
    Trial unchecked = *trial;
    unchecked.problem = &problem;
    unchecked.skips_checks = true;
    return trial_run_test(&unchecked, worker->slot, 0, error);
}

/* Leaves the last results in the report, whose arena this is. */
static bool serve_lease(const Worker *worker, const Wire__Lease *lease, Arena *arena,
                        Wire__Request *report, GError **error)
{
    g_autoptr(Trial) trial = prepare(worker, lease, error);
    if (!trial)
        return false;
    trial->is_rerun = lease->is_rerun;
    trial->keeps_streams = lease->keeps_streams;
    if (lease->awaits_compilation || !trial->solution->has_succeeded)
        report_compilation(worker, lease, trial->solution);

    int64_t reported_mono_ms = now_mono_ms();
    int64_t end_mono_ms = reported_mono_ms + LEASE_SLICE_MS;
    bool goes_on = trial->solution->has_succeeded;
    for (size_t i = 0; goes_on && i < lease->n_steps; i++) {
        g_autoptr(TestResult) result = lease->own_input
                                           ? run_own_input(worker, trial, lease->own_input, error)
                                           : run_step(worker, trial, lease->steps[i], error);
        if (!result)
            return false;
        wire_append(arena, report->report, results, test_result_to_wire(arena, result));
        goes_on =
            result->verdict == VERDICT_AC && now_mono_ms() < end_mono_ms && i + 1 < lease->n_steps;
        if (goes_on && now_mono_ms() - reported_mono_ms >= REPORT_MS) {
            relay_post(worker->relay, report);
            report->report->n_results = 0;
            reported_mono_ms = now_mono_ms();
        }
    }
    return true;
}

static void report_health(const Worker *worker, const char *trouble)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REPORT);
    request->report->fault = arena_text(arena, trouble);
    relay_post(worker->relay, request);
}

/* A tester with a full disk or no sandbox would turn every run that it is given into a judge error.
 */
static void withdraw_until_well(const Worker *worker)
{
    bool has_withdrawn = false;
    while (!relay_is_closed(worker->relay)) {
        g_autoptr(GError) trouble = NULL;
        if (cache_check_room(worker->slot->pool->cache, &trouble) &&
            job_check_sandbox(worker->slot, &trouble))
            break;
        if (!has_withdrawn)
            print_log("taking no work until this is mended: %s", trouble->message);
        has_withdrawn = true;
        report_health(worker, trouble->message);
        cache_trim_files(worker->slot->pool->cache);
        g_usleep(500 * US_PER_MS);
    }
    if (has_withdrawn)
        report_health(worker, NULL);
}

static void pull_and_serve(const Worker *worker)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Wire__Reply) reply =
        relay_call(worker->relay, wire_request(arena, WIRE__REQUEST__BODY_PULL), &error);
    if (reply) {
        Wire__Request *last = start_report(arena, reply->lease);
        if (!serve_lease(worker, reply->lease, arena, last, &error))
            last->report->fault = arena_text(arena, error->message);
        last->report->is_final = true;
        relay_post(worker->relay, last);
    }
    if (!error || relay_is_closed(worker->relay))
        return;
    print_log("%s", error->message);
    withdraw_until_well(worker);
    /* A fault that comes at once must not make this loop spin. */
    g_usleep(200 * US_PER_MS);
}

void worker_run(Slot *slot, Relay *relay, Fetcher *fetcher)
{
    Worker worker = {slot, relay, fetcher};
    while (!relay_is_closed(relay))
        pull_and_serve(&worker);
}
