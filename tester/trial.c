#include "tester/trial.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/check/compare.h"
#include "tester/check/validator.h"
#include "tester/job.h"

#include <fcntl.h>

static bool build_validators(Trial *trial, Slot *slot, GError **error)
{
    for (guint i = 0; i < trial->problem->validators->len; i++) {
        const Program *program = trial->problem->validators->pdata[i];
        Build *validator = build_program(slot, program, error);
        if (!validator)
            return false;
        g_ptr_array_add(trial->validators, validator);
        if (!validator->has_succeeded)
            return error_set(error, ERROR_UNAVAILABLE, "the checker %s does not compile: %s",
                             program->name, validator->output);
    }
    return true;
}

Trial *trial_prepare(Slot *slot, const Problem *problem, const Program *program, GError **error)
{
    g_autoptr(Trial) trial = g_new(Trial, 1);
    *trial = (Trial){
        .problem = problem,
        .solution = build_solution(slot, program, error),
        .validators = g_ptr_array_new_with_free_func((GDestroyNotify)build_free),
    };
    if (!trial->solution ||
        (trial->solution->has_succeeded && !build_validators(trial, slot, error)))
        return NULL;
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial)
{
    g_clear_pointer(&trial->solution, build_free);
    g_ptr_array_unref(trial->validators);
    g_free(trial);
}

static SandboxLimits solution_limits(const Limits *limits, const Language *language)
{
    int64_t cpu_ms = limits->time_ms * language->time_percent / 100;
    return (SandboxLimits){
        .cpu_ms = cpu_ms,
        .wall_ms = wall_limit_ms(cpu_ms),
        .memory_kib = limits->memory_kib + language->extra_memory_kib,
        .output_bytes = limits->output_bytes,
        .folder_bytes = limits->output_bytes,
        .files = 64,
        .tasks = 64,
    };
}

/* AC here means only that the output is worth checking. */
static Verdict verdict_of_ending(const SandboxResult *result)
{
    switch (result->ending) {
    case SANDBOX_EXITED:
        return result->exit_code == 0 ? VERDICT_AC : VERDICT_RTE;
    case SANDBOX_SIGNALED:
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
        break;
    }
    return VERDICT_JE;
}

static bool run_solution(const Trial *trial, Slot *slot, const Test *test, int output_fd,
                         int errors_fd, TestResult *result, GError **error)
{
    const Limits *limits = &trial->problem->limits;
    const Language *language = trial->solution->language;
    g_auto(GStrv) command = build_command(trial->solution, limits->memory_kib, NULL);
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_SOLUTION,
        .limits = solution_limits(limits, language),
        .argv = (const char *const *)command,
        .program_dir = trial->solution->folder,
        .stdin_path = test->input->path,
        .stdin_fd = -1,
        .stdout_fd = output_fd,
        .stderr_fd = errors_fd,
    };
    SandboxResult run;
    if (!slot_run(slot, &job, &run, error))
        return false;
    result->cpu_ms = run.cpu_us / US_PER_MS;
    result->wall_ms = run.wall_us / US_PER_MS;
    result->memory_kib = run.memory_kib;
    result->verdict = verdict_of_ending(&run);
    if (result->verdict == VERDICT_AC)
        return true;
    if (result->verdict == VERDICT_RTE &&
        capture_ends_with_mention(errors_fd, language->out_of_memory))
        result->verdict = VERDICT_MLE;
    g_autofree char *ending = job_describe_ending(&run, &job.limits);
    result->message = g_strconcat("the program ", ending, NULL);
    return true;
}

static bool compare_with_answer(const Test *test, int output_fd, TestResult *result, GError **error)
{
    Comparison comparison;
    if (!comparison_parse(test->checker_arguments, &comparison, error))
        return false;
    g_auto(Descriptor) answer_fd = open(test->answer->path, O_RDONLY | O_CLOEXEC);
    if (answer_fd < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, test->answer->path);
    result->verdict = compare_output(&comparison, answer_fd, output_fd, &result->message);
    return true;
}

static bool check_output(const Trial *trial, Slot *slot, const Test *test, int output_fd,
                         TestResult *result, GError **error)
{
    if (trial->validators->len == 0)
        return compare_with_answer(test, output_fd, result, error);
    for (guint i = 0; i < trial->validators->len && result->verdict == VERDICT_AC; i++) {
        g_clear_pointer(&result->message, g_free);
        result->verdict = validator_check(slot, trial->validators->pdata[i], test, output_fd,
                                          &result->message, error);
    }
    return result->verdict != VERDICT_NONE;
}

TestResult *trial_run_test(const Trial *trial, Slot *slot, uint32_t test, GError **error)
{
    const Test *files = trial->problem->tests->pdata[test];
    g_auto(Descriptor) output = capture_open(error);
    g_auto(Descriptor) errors = output < 0 ? -1 : capture_open(error);
    g_autoptr(TestResult) result = test_result_new(test, VERDICT_NONE);
    if (errors < 0 || !run_solution(trial, slot, files, output, errors, result, error))
        return NULL;
    if (result->verdict == VERDICT_AC && !check_output(trial, slot, files, output, result, error))
        return NULL;
    if (result->verdict != VERDICT_AC) {
        result->output = capture_excerpt(output, MOST_EXCERPT_BYTES);
        result->errors = capture_excerpt(errors, MOST_EXCERPT_BYTES);
    }
    return g_steal_pointer(&result);
}
