#include "tester/judging/trial.h"

#include "shared/base/error.h"
#include "tester/check/grader.h"
#include "tester/kinds/core_set.h"
#include "tester/kinds/kinds.h"
#include "tester/slots/job.h"

static const KindOps *const kinds[KIND_COUNT] = {
    [KIND_BATCH] = &batch_kind,
    [KIND_INTERACTIVE] = &interactive_kind,
    [KIND_OUTPUT_ONLY] = &output_only_kind,
    [KIND_RUNNER] = &runner_kind,
};

static bool build_tools(Trial *trial, Slot *slot, GError **error)
{
    g_autoptr(GPtrArray) programs = problem_programs(trial->problem);
    for (guint i = 0; i < programs->len; i++) {
        Program *program = programs->pdata[i];
        bool is_runner = trial->problem->runner && program == trial->problem->runner->program;
        Build *tool = (is_runner ? build_runner : build_program)(slot, program, error);
        if (!tool)
            return false;
        g_hash_table_insert(trial->tools, program, tool);
        if (!tool->has_succeeded)
            return error_set(error, ERROR_INPUT, "the jury's %s does not compile: %s",
                             program->name, tool->output);
    }
    return true;
}

Trial *trial_prepare(Slot *slot, const Problem *problem, const Program *program, GError **error)
{
    /* The core may be on loan to a test that is being timed. */
    g_autoptr(CoreSet) core_set = core_set_take(slot, 1);
    g_autoptr(Trial) trial = g_new(Trial, 1);
    *trial = (Trial){
        .problem = problem,
        .submission = program_copy(program),
        .solution = kinds[problem->kind]->build(slot, problem, program, error),
        .tools = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)build_free),
    };
    if (!trial->solution || (trial->solution->has_succeeded && !build_tools(trial, slot, error)))
        return NULL;
    return g_steal_pointer(&trial);
}

Trial *trial_prepare_tools(Slot *slot, const Problem *problem, GError **error)
{
    g_autoptr(Trial) trial = g_new(Trial, 1);
    *trial = (Trial){.problem = problem,
                     .tools = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)build_free)};
    return build_tools(trial, slot, error) ? g_steal_pointer(&trial) : NULL;
}

void trial_free(Trial *trial)
{
    g_clear_pointer(&trial->submission, program_free);
    g_clear_pointer(&trial->solution, build_free);
    g_hash_table_unref(trial->tools);
    g_free(trial);
}

static bool run_passes(TestAttempt *attempt, GError **error)
{
    const KindOps *kind = kinds[attempt->subject.problem->kind];
    do {
        if (!kind->run(attempt, error))
            return false;
        if (attempt->awaits_check && !attempt->trial->skips_checks &&
            !attempt_check_output(attempt, error))
            return false;
    } while (attempt_begin_next_pass(attempt));
    return true;
}

/* One unlucky moment on a tester must not cost a team its verdict. The second run stands. */
static TestResult *run_again(const TestAttempt *first, GError **error)
{
    g_autoptr(TestAttempt) second =
        attempt_new(first->trial, first->slot, first->subject.test, error);
    if (!second)
        return NULL;
    second->extra_wall_ms = first->missed_wall_ms;
    if (!run_passes(second, error))
        return NULL;
    TestResult *result = attempt_take_result(second);
    test_result_say(result, "%s%srun twice: %s, then %s", result->message ? result->message : "",
                    result->message ? "; " : "", format_seconds(first->result->cpu_ms).text,
                    format_seconds(result->cpu_ms).text);
    return result;
}

TestResult *trial_run_test(const Trial *trial, Slot *slot, uint32_t test, GError **error)
{
    g_autoptr(CoreSet) core_set = core_set_take(slot, trial->problem->limits.cores);
    g_autoptr(TestAttempt) attempt = attempt_new(trial, core_set_slot(core_set), test, error);
    if (!attempt || !run_passes(attempt, error))
        return NULL;
    Verdict verdict = attempt->result->verdict;
    if ((verdict == VERDICT_TLE && attempt->is_narrow_miss) ||
        (verdict == VERDICT_RTE && attempt->was_killed))
        return run_again(attempt, error);
    return attempt_take_result(attempt);
}

TestResult *trial_run_step(const Trial *trial, Slot *slot, uint32_t step, Grading grading,
                           GError **error)
{
    if (!grading.input)
        return trial_run_test(trial, slot, step, error);
    const Build *grader = g_hash_table_lookup(trial->tools, trial->problem->grader);
    g_autoptr(TestResult) result = test_result_new(step, VERDICT_NONE);
    return grader_ask(slot, trial->problem, grader, grading, result, error)
               ? g_steal_pointer(&result)
               : NULL;
}

TestResult *trial_check_output(const Trial *trial, Slot *slot, uint32_t test,
                               const char *output_path, GError **error)
{
    g_autoptr(TestAttempt) attempt = attempt_new(trial, slot, test, error);
    if (!attempt || !attempt_read_output(attempt, output_path, error))
        return NULL;
    attempt->result->verdict = VERDICT_AC;
    return attempt_check_output(attempt, error) ? g_steal_pointer(&attempt->result) : NULL;
}

bool trial_write_answer(const Trial *trial, Slot *slot, uint32_t test, int answer_fd,
                        GError **error)
{
    g_autoptr(CoreSet) core_set = core_set_take(slot, trial->problem->limits.cores);
    g_autoptr(TestAttempt) attempt = attempt_new(trial, core_set_slot(core_set), test, error);
    if (!attempt)
        return false;
    do {
        if (!kinds[trial->problem->kind]->run(attempt, error))
            return false;
    } while (attempt_begin_next_pass(attempt));
    const TestResult *result = attempt->result;
    if (result->verdict != VERDICT_AC)
        return error_set(error, ERROR_INPUT, "%s",
                         result->message ? result->message : verdict_words(result->verdict));
    return capture_send(attempt->output_fd, answer_fd) ||
           error_from_errno(error, ERROR_UNAVAILABLE, "the answer");
}
