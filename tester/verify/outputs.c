/* The outputs that a package's checker must reject, or must accept. */
#include "tester/verify/review.h"

#include "tester/judging/trial.h"
#include "tester/prepare/thread_pool.h"

typedef struct {
    const Trial *trial; /* Its problem has the validators' tests in place of its own. */
    GArray *checks;     /* ValidatorCheck, for each of those. */
} OutputChecks;

static bool awaits_checker(const ValidatorCheck *check)
{
    return check->test->output && !check->complaint && !check->skip_reason;
}

static bool check_output(Slot *slot, unsigned number, void *data, GError **error)
{
    const OutputChecks *all = data;
    ValidatorCheck *check = &g_array_index(all->checks, ValidatorCheck, number);
    if (!awaits_checker(check))
        return true;
    g_autoptr(TestResult) result =
        trial_check_output(all->trial, slot, number, check->test->output->path, error);
    if (!result)
        return false;
    bool is_valid = check->test->kind == VALIDATOR_TEST_VALID_OUTPUT;
    if (result->verdict == VERDICT_JE || (result->verdict == VERDICT_AC) != is_valid)
        check->complaint =
            g_strdup_printf("%s: expected %s, but the output gets %s%s%s", check->test->test->name,
                            is_valid ? "AC" : "WA", verdict_code(result->verdict),
                            result->message && *result->message ? ": " : "",
                            result->message ? result->message : "");
    return true;
}

bool review_outputs(Review *review, SlotPool *pool, GError **error)
{
    Problem problem = *review->problem;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    bool needs_checker = false;
    for (guint i = 0; i < review->validator_checks->len; i++) {
        ValidatorCheck *check = &g_array_index(review->validator_checks, ValidatorCheck, i);
        g_ptr_array_add(tests, check->test->test);
        if (awaits_checker(check) && (problem.interactor || problem.passes > 1))
            check->skip_reason = "the problem is interactive or multi-pass";
        needs_checker |= awaits_checker(check);
    }
    if (!needs_checker)
        return true;
    /* These tests are in no group, so they have verdicts but no scores. */
    problem.tests = tests;
    problem.root = NULL;
    problem.is_scored = false;
    g_autoptr(Trial) trial = trial_prepare_tools(pool->slots->pdata[0], &problem, error);
    g_autofree char *title = g_strdup_printf("%s: trying the checker", problem.id);
    return trial && thread_pool_run(pool, title, tests->len, check_output,
                                    &(OutputChecks){trial, review->validator_checks}, error);
}
