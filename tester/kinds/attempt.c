#include "tester/kinds/attempt.h"

#include "shared/base/error.h"
#include "tester/check/compare.h"
#include "tester/check/difference.h"
#include "tester/slots/job.h"

#include <fcntl.h>

TestAttempt *attempt_new(const Trial *trial, Slot *slot, uint32_t test, GError **error)
{
    const Test *files = trial->problem->tests->pdata[test];
    g_auto(Descriptor) output = capture_open(error);
    g_auto(Descriptor) errors = output < 0 ? -1 : capture_open(error);
    if (errors < 0)
        return NULL;
    TestAttempt *attempt = g_new(TestAttempt, 1);
    *attempt = (TestAttempt){
        .trial = trial,
        .slot = slot,
        .test = files,
        .subject = {.problem = trial->problem,
                    .submission = trial->submission,
                    .test = test,
                    .pass = 1,
                    .input_path = files->input->path},
        .result = test_result_new(test, VERDICT_NONE),
        .output_fd = g_steal_fd(&output),
        .errors_fd = g_steal_fd(&errors),
    };
    return attempt;
}

void attempt_free(TestAttempt *attempt)
{
    g_clear_pointer(&attempt->result, test_result_free);
    close(attempt->output_fd);
    close(attempt->errors_fd);
    g_clear_pointer(&attempt->checker_run, checker_run_free);
    g_clear_pointer(&attempt->last_checker_run, checker_run_free);
    g_free(attempt);
}

const Build *attempt_tool(const TestAttempt *attempt, const Program *program)
{
    return g_hash_table_lookup(attempt->trial->tools, program);
}

bool attempt_read_output(TestAttempt *attempt, const char *path, GError **error)
{
    capture_clear(attempt->output_fd);
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && capture_send(fd, attempt->output_fd)) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool compare_with_answer(TestAttempt *attempt, GError **error)
{
    const Test *test = attempt->test;
    Comparison comparison;
    if (!comparison_parse(test->checker_arguments, &comparison, error))
        return false;
    g_auto(Descriptor) answer_fd = open(test->answer->path, O_RDONLY | O_CLOEXEC);
    if (answer_fd < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, test->answer->path);
    TestResult *result = attempt->result;
    g_clear_pointer(&result->message, g_free);
    result->verdict = compare_output(&comparison, answer_fd, attempt->output_fd, &result->message);
    return true;
}

static bool hear_checker(TestAttempt *attempt, const Program *checker, GError **error)
{
    g_clear_pointer(&attempt->checker_run, checker_run_free);
    attempt->checker_run = checker_run_of_checker(attempt->slot, attempt_tool(attempt, checker),
                                                  attempt->subject, attempt->output_fd, error);
    SandboxResult ending;
    if (!attempt->checker_run ||
        !slot_run(attempt->slot, &attempt->checker_run->job, &ending, error))
        return false;
    checker_run_conclude(attempt->checker_run, &ending, attempt->result);
    return true;
}

bool attempt_check_output(TestAttempt *attempt, GError **error)
{
    const GPtrArray *validators = attempt->subject.problem->validators;
    if (validators->len == 0)
        return compare_with_answer(attempt, error);
    for (guint i = 0; i < validators->len && attempt->result->verdict == VERDICT_AC; i++)
        if (!hear_checker(attempt, validators->pdata[i], error))
            return false;
    return true;
}

bool attempt_begin_next_pass(TestAttempt *attempt)
{
    if (attempt->result->verdict != VERDICT_AC || !attempt->checker_run ||
        !attempt->checker_run->next_input_path)
        return false;
    g_clear_pointer(&attempt->last_checker_run, checker_run_free);
    attempt->last_checker_run = g_steal_pointer(&attempt->checker_run);
    attempt->subject.pass++;
    attempt->subject.input_path = attempt->last_checker_run->next_input_path;
    attempt->subject.notes_dir = attempt->last_checker_run->notes_dir;
    attempt->awaits_check = false;
    capture_clear(attempt->output_fd);
    capture_clear(attempt->errors_fd);
    return true;
}

/* A problem's own checker does not say where it found fault, so the first token that differs from
 * the answer's is shown. */
static void show_difference(const TestAttempt *attempt, TestResult *result)
{
    static char *const no_flags[] = {NULL};
    bool is_built_in = attempt->subject.problem->validators->len == 0;
    Comparison comparison;
    g_auto(Descriptor) answer_fd = open(attempt->test->answer->path, O_RDONLY | O_CLOEXEC);
    if (answer_fd >= 0 &&
        comparison_parse(is_built_in ? attempt->test->checker_arguments : no_flags, &comparison,
                         NULL))
        difference_excerpt(&comparison, answer_fd, attempt->output_fd, result);
}

TestResult *attempt_take_result(TestAttempt *attempt)
{
    TestResult *result = g_steal_pointer(&attempt->result);
    if (result->verdict == VERDICT_AC && !attempt->trial->keeps_streams)
        return result;
    result->output = capture_excerpt(attempt->output_fd, MAX_EXCERPT_BYTES);
    result->errors = capture_excerpt(attempt->errors_fd, MAX_EXCERPT_BYTES);
    if (attempt->awaits_check && (result->verdict == VERDICT_WA || result->verdict == VERDICT_PE))
        show_difference(attempt, result);
    if (attempt->subject.problem->passes > 1 && result->verdict != VERDICT_AC)
        test_result_say(result, "pass %u%s%s", attempt->subject.pass, result->message ? ": " : "",
                        result->message ? result->message : "");
    return result;
}
