#include "tester/kinds/solution.h"

#include "tester/compile/sources.h"
#include "tester/slots/job.h"
#include "tester/slots/seeds.h"

#define NARROW_MISS_PERCENT 10
#define MAX_THREADS 64
#define MAX_FILES 64

SandboxJob solution_job_within(const Limits *limits)
{
    return (SandboxJob){
        .profile = limits->processes > 1 ? SANDBOX_PROFILE_PARALLEL : SANDBOX_PROFILE_SOLUTION,
        .limits = {.cpu_ms = limits->time_ms,
                   .wall_ms = wall_limit_ms(limits->time_ms),
                   .memory_kib = limits->memory_kib,
                   .output_bytes = limits->output_bytes,
                   .folder_bytes = limits->output_bytes,
                   .files = MAX_FILES,
                   .tasks = MAX_THREADS + (limits->processes > 1 ? (int32_t)limits->processes : 0)},
        .output_rule = SANDBOX_OUTPUT_CUT_ERRORS,
        .stdin_fd = -1,
        .stdout_fd = -1,
        .stderr_fd = -1,
    };
}

/* Included files may be data that the program opens, so they lie in its folder too; but not the
 * sources that were compiled into it. */
static bool is_seed(const TestAttempt *attempt, const Asset *included)
{
    const Language *language = attempt->trial->solution->language;
    return !asset_list_find(attempt->test->files, included->name) &&
           !(language->keep[0] &&
             sources_is_secret(attempt->slot->pool->languages, included->name));
}

static SandboxFile *list_seeds(const TestAttempt *attempt)
{
    const Problem *problem = attempt->subject.problem;
    const Program *include = problem_include(problem, attempt->trial->submission->language);
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    for (guint i = 0; include && i < include->files->len; i++)
        if (is_seed(attempt, include->files->pdata[i]))
            g_ptr_array_add(seeds, include->files->pdata[i]);
    g_ptr_array_extend(seeds, attempt->test->files, NULL, NULL);
    Asset input = {.name = problem->input_file, .path = (char *)attempt->subject.input_path};
    if (problem->input_file)
        g_ptr_array_add(seeds, &input);
    if (problem->shows_submitted_files)
        seeds_add_missing(seeds, attempt->trial->submission->files);
    return job_files(seeds);
}

SolutionRun solution_run_new(const TestAttempt *attempt)
{
    const Build *build = attempt->trial->solution;
    Limits limits = problem_limits_for(attempt->subject.problem, build->language);
    SolutionRun run = {
        .job = solution_job_within(&limits),
        .cpu_limit_ms = limits.time_ms,
        .command = build_command(build, limits.memory_kib, attempt->test->arguments),
        .seed_files = list_seeds(attempt),
    };
    run.job.limits.cpu_ms += limits.time_ms * NARROW_MISS_PERCENT / 100;
    run.job.limits.wall_ms += attempt->extra_wall_ms;
    run.job.limits.memory_kib += build->language->extra_memory_kib;
    if (attempt->subject.problem->has_joint_output_limit)
        run.job.output_rule = SANDBOX_OUTPUT_TOGETHER;
    run.job.argv = (const char *const *)run.command;
    run.job.program_dir = build->folder;
    run.job.seed_files = run.seed_files;
    run.job.stderr_fd = attempt->errors_fd;
    return run;
}

void solution_run_clear(SolutionRun *run)
{
    g_strfreev(run->command);
    g_free(run->seed_files);
}

Verdict solution_verdict(const SandboxResult *ending)
{
    switch (ending->ending) {
    case SANDBOX_EXITED:
        return ending->exit_code == 0 ? VERDICT_AC : VERDICT_RTE;
    case SANDBOX_SIGNALED:
    case SANDBOX_STACK_LIMIT:
    case SANDBOX_TASK_LIMIT:
        return VERDICT_RTE;
    case SANDBOX_CPU_LIMIT:
    case SANDBOX_WALL_LIMIT:
        return VERDICT_TLE;
    case SANDBOX_MEMORY_LIMIT:
        return VERDICT_MLE;
    case SANDBOX_OUTPUT_LIMIT:
    case SANDBOX_FOLDER_LIMIT:
        return VERDICT_OLE;
    case SANDBOX_VIOLATION:
        return VERDICT_SV;
    case SANDBOX_STOPPED:
    case SANDBOX_DELAYED:
        break;
    }
    return VERDICT_JE;
}

void solution_run_conclude(const SolutionRun *run, SandboxResult ending, TestAttempt *attempt)
{
    TestResult *result = attempt->result;
    result->cpu_ms = MAX(result->cpu_ms, ending.cpu_us / US_PER_MS);
    result->wall_ms = MAX(result->wall_ms, ending.wall_us / US_PER_MS);
    result->memory_kib = MAX(result->memory_kib, ending.memory_kib);
    if (ending.cpu_us > run->cpu_limit_ms * US_PER_MS && ending.ending != SANDBOX_VIOLATION) {
        attempt->is_narrow_miss = job_has_succeeded(&ending);
        ending.ending = SANDBOX_CPU_LIMIT;
    }
    attempt->was_killed = job_was_killed(&ending);
    result->verdict = solution_verdict(&ending);
    if (result->verdict == VERDICT_AC)
        return;
    if (result->verdict == VERDICT_RTE &&
        capture_ends_with_mention(attempt->errors_fd,
                                  attempt->trial->solution->language->out_of_memory))
        result->verdict = VERDICT_MLE;
    SandboxLimits stated = run->job.limits;
    stated.cpu_ms = run->cpu_limit_ms;
    g_autofree char *how = job_describe_ending(&ending, &stated);
    test_result_say(result, "the program %s", how);
}
