#include "tester/verify/review.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/package/labels.h"
#include "tester/compile/toolchain.h"
#include "tester/judging/batch.h"
#include "tester/prepare/prepare.h"
#include "tester/prepare/progress.h"
#include "tester/prepare/sweep.h"

static void check_clear(void *data)
{
    Check *check = data;
    g_free(check->skip_reason);
    g_free(check->complaint);
}

static void validator_check_clear(void *data)
{
    g_free(((ValidatorCheck *)data)->complaint);
}

void review_free(Review *review)
{
    g_clear_pointer(&review->problem, problem_free);
    g_clear_error(&review->error);
    verify_data_free(review->verify_data);
    g_ptr_array_unref(review->invalid_inputs);
    g_ptr_array_unref(review->warnings);
    g_array_unref(review->checks);
    g_array_unref(review->validator_checks);
    g_free(review);
}

char *verdicts_describe(VerdictSet verdicts)
{
    if ((verdicts & VERDICTS_REJECTED) == VERDICTS_REJECTED)
        return g_strdup(verdicts & VERDICTS_ACCEPTED ? "any" : "not AC");
    if (verdicts & VERDICT_BIT(VERDICT_WA))
        verdicts &= ~VERDICTS_WRONG | VERDICT_BIT(VERDICT_WA);
    if (verdicts & VERDICT_BIT(VERDICT_RTE))
        verdicts &= ~VERDICTS_CRASHED | VERDICT_BIT(VERDICT_RTE);
    const char *codes[VERDICT_COUNT];
    size_t count = 0;
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++)
        if (verdicts & VERDICT_BIT(verdict))
            codes[count++] = verdict_code(verdict);
    return text_list_choices(codes, count);
}

static char *reason_to_skip(SlotPool *pool, const Problem *problem, const Solution *solution)
{
    const Language *language = language_find(pool->languages, solution->program->language);
    bool needs_language = !problem_fixed_language(problem);
    if (needs_language && !language)
        return g_strdup("in no known language");
    if (!solution->expected)
        return g_strdup("its label names no verdict");
    if (needs_language && !toolchain_version(pool->slots->pdata[0], language, NULL))
        return g_strdup_printf("%s is not installed", language->name);
    return NULL;
}

static int64_t limit_for(const Problem *problem, const GPtrArray *languages, const Program *program)
{
    const Language *language = language_find(languages, program->language);
    return language ? problem_limits_for(problem, language).time_ms : problem->limits.time_ms;
}

static char *explain(const Problem *problem, const Judging *judging)
{
    if (judging->fault)
        return g_strdup(judging->fault);
    if (judging->outcome.verdict == VERDICT_CE)
        return g_strdup_printf("it does not compile:\n%.*s", (int)MAX_MESSAGE_BYTES,
                               judging->compiler_output);
    const TestResult *failure = judging_failure(judging);
    if (!failure)
        return g_strdup("it passed");
    return g_strdup_printf("%s on test %s%s%s", verdict_code(failure->verdict),
                           ((const Test *)problem->tests->pdata[failure->test])->name,
                           failure->message ? ": " : "", failure->message ? failure->message : "");
}

static void take_judging(const Problem *problem, Check *check, const Judging *judging)
{
    const TestResult *failure = judging_failure(judging);
    check->outcome = judging->outcome;
    check->failed_test = failure ? failure->test : 0;
    if (check->solution->expected & VERDICT_BIT(check->outcome.verdict))
        return;
    g_autofree char *expected = verdicts_describe(check->solution->expected);
    g_autofree char *found = explain(problem, judging);
    check->complaint = g_strdup_printf("expected %s, but %s", expected, found);
}

static GArray *check_list_new(void)
{
    GArray *checks = g_array_new(false, false, sizeof(Check));
    g_array_set_clear_func(checks, check_clear);
    return checks;
}

static void add_check(GArray *checks, SlotPool *pool, const Problem *problem,
                      const Solution *solution)
{
    Check check = {solution, .skip_reason = reason_to_skip(pool, problem, solution)};
    check.limit_ms = limit_for(problem, pool->languages, solution->program);
    g_array_append_val(checks, check);
}

/* Gives the subtasks' scores of each, or an empty array for one that was skipped. */
static GPtrArray *judge_all(const Problem *problem, SlotPool *pool, GArray *checks)
{
    g_autoptr(Batch) batch = batch_new(pool);
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        if (!check->skip_reason)
            batch_add(batch, problem, check->solution->program);
    }
    GPtrArray *scores = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree char *title = g_strdup_printf("%s: judging solutions", problem->id);
    for (guint i = 0; i < checks->len; i++) {
        Check *check = &g_array_index(checks, Check, i);
        progress_show(title, i, checks->len);
        const Judging *judging =
            check->skip_reason ? NULL : batch_await(batch, check->solution->program);
        if (judging)
            take_judging(problem, check, judging);
        g_ptr_array_add(scores, judging ? g_array_copy(judging->subtask_scores)
                                        : g_array_new(false, false, sizeof(Score)));
    }
    progress_clear();
    return scores;
}

static bool run_checks(const Review *review, SlotPool *pool, GArray *checks, GError **error)
{
    g_autoptr(GPtrArray) scores = judge_all(review->problem, pool, checks);
    for (guint i = 0; i < checks->len; i++) {
        Check *check = &g_array_index(checks, Check, i);
        if (!check->skip_reason && !check->complaint &&
            !review_demands(review, pool, check, scores->pdata[i], error))
            return false;
    }
    return true;
}

static void set_language(Program *program, const char *language)
{
    g_free(program->language);
    program->language = g_strdup(language);
}

/* The second check takes the first one's place only if it is as labelled. */
static bool retry_with_pypy(Review *review, SlotPool *pool, Check *check, GError **error)
{
    Program *program = check->solution->program;
    g_autoptr(GArray) retry = check_list_new();
    set_language(program, PYPY);
    add_check(retry, pool, review->problem, check->solution);
    bool is_done = run_checks(review, pool, retry, error);
    Check second = g_array_index(retry, Check, 0);
    if (!is_done || second.complaint) {
        set_language(program, CPYTHON);
        return is_done;
    }
    review_warn(review, "%s is as labelled only under PyPy; under CPython, %s", program->name,
                check->complaint);
    g_array_index(retry, Check, 0) = *check;
    *check = second;
    return true;
}

static bool review_solutions(Review *review, SlotPool *pool, GError **error)
{
    const Problem *problem = review->problem;
    for (guint i = 0; i < problem->solutions->len; i++)
        add_check(review->checks, pool, problem, problem->solutions->pdata[i]);
    bool is_done = run_checks(review, pool, review->checks, error);
    for (guint i = 0;
         is_done && review->verify_data->timing.expects_pypy && i < review->checks->len; i++) {
        Check *check = &g_array_index(review->checks, Check, i);
        if (check->complaint && check->outcome.verdict != VERDICT_JE &&
            program_may_use_pypy(pool, problem, check->solution->program))
            is_done = retry_with_pypy(review, pool, check, error);
    }
    return is_done;
}

static bool load(Review *review, const GPtrArray *languages, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    review->problem =
        problem_entry_load_for_verify(review->entry, languages, review->verify_data, findings);
    findings_report(findings, NULL);
    for (guint i = 0; !review->problem && i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        if (finding->severity == SEVERITY_ERROR)
            return error_set(error, ERROR_INPUT, "%s", finding->message);
    }
    review->has_derived_limit = review->problem && !review->problem->limits.time_ms;
    return true;
}

Review *review_problem(SlotPool *pool, const ProblemEntry *entry)
{
    Review *review = g_new(Review, 1);
    *review = (Review){
        .entry = entry,
        .verify_data = verify_data_new(),
        .invalid_inputs = g_ptr_array_new_with_free_func(g_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .checks = check_list_new(),
        .validator_checks = g_array_new(false, false, sizeof(ValidatorCheck)),
    };
    g_array_set_clear_func(review->validator_checks, validator_check_clear);
    GError **error = &review->error;
    if (load(review, pool->languages, error) &&
        prepare_problem(pool, review->problem, NULL, error) &&
        prepare_statements(pool, review->problem, NULL, error) &&
        review_inputs(review, pool, error) && review_outputs(review, pool, error) &&
        review_solutions(review, pool, error) && review_timing(review, pool, error))
        return review;
    g_array_set_size(review->checks, 0);
    g_array_set_size(review->validator_checks, 0);
    g_clear_pointer(&review->problem, problem_free);
    return review;
}
