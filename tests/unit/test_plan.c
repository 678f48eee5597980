#include "shared/problem/plan.h"
#include "tests/support/testing.h"

#include <string.h>

static Problem *problem_of(uint32_t test_count)
{
    Problem *problem = problem_new("p");
    for (uint32_t i = 0; i < test_count; i++)
        g_ptr_array_add(problem->tests, test_new("t", NULL, NULL));
    return problem;
}

/* The tests are digits. */
static Group *add_subtask(Problem *problem, const char *name, Score points, const char *tests,
                          const char *needs)
{
    if (!problem->root) {
        problem->root = group_new("");
        problem->root->stops_at_failure = false;
        problem->is_scored = true;
    }
    Group *group = group_add_group(problem->root, name);
    group->is_subtask = true;
    group->aggregation = AGGREGATION_MIN;
    group->points = points;
    problem->root->points += points;
    g_strfreev(group->needs);
    group->needs = g_strsplit(needs, " ", -1);
    for (; *tests; tests++)
        group_add_test(group, *tests - '0', points);
    return group;
}

/* A letter for each test: Accepted, Wrong, Too slow, Judge error, or wrong with Half the points. */
static TestResult *result_of(const Plan *plan, const char *letters, uint32_t step)
{
    const char *grading = plan_grading(plan, step).input;
    if (grading) {
        TestResult *grade = test_result_new(step, strstr(grading, "AC") ? VERDICT_AC : VERDICT_WA);
        grade->credit = (Credit){CREDIT_POINTS, POINTS(g_str_hash(grading) % 10)};
        return grade;
    }
    char letter = letters[step];
    TestResult *result = test_result_new(step, letter == 'A'   ? VERDICT_AC
                                               : letter == 'T' ? VERDICT_TLE
                                               : letter == 'J' ? VERDICT_JE
                                                               : VERDICT_WA);
    if (letter == 'H')
        result->credit = (Credit){CREDIT_FRACTION, POINTS(1) / 2};
    result->cpu_ms = step;
    return result;
}

/* As in "WA@2 30 (30 0) ran 0 1": the first failed test counts from 1. A loan until the next call.
 */
static const char *summary(const Plan *plan)
{
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    const Judging *judging = plan_judging(plan);
    g_string_append(text, plan_is_done(plan) ? verdict_code(judging->outcome.verdict) : "open");
    if (judging->outcome.failed_test)
        g_string_append_printf(text, "@%u", judging->outcome.failed_test);
    if (judging->outcome.has_score)
        g_string_append_printf(text, " %s", format_score(judging->outcome.score).text);
    for (guint i = 0; i < judging->subtask_scores->len; i++)
        g_string_append_printf(text, " %s%s%s", i ? "" : "(",
                               format_score(g_array_index(judging->subtask_scores, Score, i)).text,
                               i + 1 < judging->subtask_scores->len ? "" : ")");
    g_string_append(text, " ran");
    for (guint i = 0; i < judging->results->len; i++)
        g_string_append_printf(text, " %u", ((const TestResult *)judging->results->pdata[i])->test);
    return text->str;
}

static Plan *test_in_order(Plan *plan, const char *letters)
{
    plan_record_compilation(plan, true, "");
    for (uint32_t step; plan_take(plan, &step);)
        plan_record(plan, result_of(plan, letters, step));
    return plan;
}

static void assert_judging(const Problem *problem, const char *letters, const char *expected)
{
    g_autoptr(Plan) plan = test_in_order(plan_new(problem), letters);
    assert_string_equal(summary(plan), expected);
}

static void testing_stops_at_the_first_failure(void **state)
{
    g_autoptr(Problem) problem = problem_of(3);
    assert_judging(problem, "AAA", "AC ran 0 1 2");
    assert_judging(problem, "ATW", "TLE@2 ran 0 1");
    assert_judging(problem, "AJW", "JE@2 ran 0 1");
}

static void a_problem_without_tests_accepts_nothing(void **state)
{
    g_autoptr(Problem) problem = problem_of(0);
    assert_judging(problem, "", "JE ran");
}

static void a_compile_error_scores_nothing(void **state)
{
    g_autoptr(Problem) problem = problem_of(1);
    add_subtask(problem, "1", POINTS(100), "0", "");
    g_autoptr(Plan) plan = plan_new(problem);
    plan_record_compilation(plan, false, "no");
    assert_string_equal(summary(plan), "CE 0 ran");
    assert_int_equal(plan_open_count(plan), 0);
}

static void the_samples_alone_pass_or_fail(void **state)
{
    g_autoptr(Problem) problem = problem_of(2);
    ((Test *)problem->tests->pdata[0])->is_sample = true;
    add_subtask(problem, "1", POINTS(100), "01", "");
    g_autoptr(Plan) plan = test_in_order(plan_new_for_samples(problem), "AW");
    assert_string_equal(summary(plan), "AC ran 0");
}

static void a_subtask_scores_its_weight_times_its_worst_test(void **state)
{
    g_autoptr(Problem) problem = problem_of(5);
    add_subtask(problem, "1", POINTS(30), "01", "");
    add_subtask(problem, "2", POINTS(70), "234", "");
    assert_judging(problem, "AAAAA", "AC 100 (30 70) ran 0 1 2 3 4");
    assert_judging(problem, "AAHAA", "WA@3 65 (30 35) ran 0 1 2 3 4");
    assert_judging(problem, "TAHWA", "TLE@1 0 (0 0) ran 0 2 3");
}

static void a_subtask_whose_dependency_failed_scores_nothing(void **state)
{
    g_autoptr(Problem) problem = problem_of(2);
    add_subtask(problem, "1", POINTS(30), "0", "");
    add_subtask(problem, "2", POINTS(70), "1", "1");
    assert_judging(problem, "AW", "WA@2 30 (30 0) ran 0 1");
    assert_judging(problem, "WA", "WA@1 0 (0 0) ran 0");
}

static void a_shared_test_runs_once_and_while_any_subtask_needs_it(void **state)
{
    g_autoptr(Problem) problem = problem_of(4);
    add_subtask(problem, "1", POINTS(30), "012", "");
    add_subtask(problem, "2", POINTS(70), "13", "");
    assert_judging(problem, "AAAA", "AC 100 (30 70) ran 0 1 2 3");
    assert_judging(problem, "WAAA", "WA@1 70 (0 70) ran 0 1 3");
    assert_judging(problem, "AWAA", "WA@2 0 (0 0) ran 0 1");
}

static void nine_equal_parts_make_exactly_100(void **state)
{
    g_autoptr(Problem) by_subtasks = problem_of(9);
    g_autoptr(Problem) by_tests = problem_of(9);
    problem_score_by_tests(by_tests, POINTS(100));
    for (uint32_t i = 0; i < 9; i++) {
        char digit[] = {(char)('0' + i), '\0'};
        add_subtask(by_subtasks, digit, score_share(POINTS(100), i, 9), digit, "");
    }
    g_autoptr(Plan) first = test_in_order(plan_new(by_subtasks), "AAAAAAAAA");
    g_autoptr(Plan) second = test_in_order(plan_new(by_tests), "AAAAAAAAA");
    assert_int_equal(plan_judging(first)->outcome.score, POINTS(100));
    assert_int_equal(plan_judging(second)->outcome.score, POINTS(100));
}

static Outcome outcome_of_points(const Problem *problem, Score points)
{
    g_autoptr(Plan) plan = plan_new(problem);
    plan_record_compilation(plan, true, "");
    for (uint32_t step; plan_take(plan, &step);) {
        TestResult *result = test_result_new(step, VERDICT_AC);
        result->credit = (Credit){CREDIT_POINTS, points};
        plan_record(plan, result);
    }
    return plan_judging(plan)->outcome;
}

static void a_checkers_rounding_is_forgiven_but_its_excess_is_not(void **state)
{
    g_autoptr(Problem) problem = problem_of(6);
    problem_score_by_tests(problem, POINTS(100));
    assert_int_equal(outcome_of_points(problem, 16666667).score, POINTS(100));
    assert_int_equal(outcome_of_points(problem, 16666666).score, POINTS(100));
    assert_int_equal(outcome_of_points(problem, POINTS(17)).verdict, VERDICT_JE);
}

static void an_ignored_group_counts_only_for_those_that_need_it(void **state)
{
    g_autoptr(Problem) problem = problem_of(3);
    Group *samples = add_subtask(problem, "samples", 0, "0", "");
    samples->is_subtask = false;
    samples->is_ignored = true;
    add_subtask(problem, "1", POINTS(30), "1", "");
    assert_judging(problem, "WAA", "AC 30 (30) ran 0 1");
    add_subtask(problem, "2", POINTS(70), "2", "samples");
    assert_judging(problem, "TAA", "TLE@1 30 (30 0) ran 0 1");
}

#define RANDOM_TESTS 10

static void fill_at_random(GRand *random, Group *group, GPtrArray *ended, int depth)
{
    group->aggregation = g_rand_int_range(random, 0, AGGREGATION_GRADER + 1);
    group->passing = g_rand_int_range(random, 0, 4)
                         ? PASSES_IF_ALL_DO
                         : g_rand_int_range(random, 0, PASSES_ALWAYS + 1);
    group->stops_at_failure = g_rand_boolean(random);
    group->is_ignored = depth > 0 && g_rand_int_range(random, 0, 8) == 0;
    group->is_subtask = depth == 1;
    group->points = group->aggregation == AGGREGATION_ALL_OR_NOTHING ? POINTS(7) : 0;
    if (ended->len && g_rand_int_range(random, 0, 3) == 0) {
        g_strfreev(group->needs);
        group->needs =
            g_strsplit(ended->pdata[g_rand_int_range(random, 0, (gint32)ended->len)], " ", -1);
    }
    for (int i = g_rand_int_range(random, 1, 5); i > 0; i--) {
        g_autofree char *name = g_strdup_printf("%s/%d", group->name, i);
        if (depth < 2 && g_rand_int_range(random, 0, 3) > depth)
            fill_at_random(random, group_add_group(group, name), ended, depth + 1);
        else
            group_add_test(group, g_rand_int_range(random, 0, RANDOM_TESTS), POINTS(i));
    }
    g_ptr_array_add(ended, group->name);
}

/* Steps are taken, finished and given back in any order, some before the compilation is known. */
static void test_in_any_order(GRand *random, Plan *plan, const char *letters)
{
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(uint32_t));
    for (int turn = 0; !plan_is_done(plan); turn++) {
        assert_in_range(turn, 0, 10000);
        int choice = g_rand_int_range(random, 0, 10);
        uint32_t step = 0;
        if (choice == 0)
            plan_record_compilation(plan, true, "");
        if (choice > 4 && plan_take(plan, &step))
            g_array_append_val(taken, step);
        if (choice > 4 || taken->len == 0)
            continue;
        guint index = g_rand_int_range(random, 0, (gint32)taken->len);
        step = g_array_index(taken, uint32_t, index);
        g_array_remove_index_fast(taken, index);
        if (choice == 1)
            plan_give_back(plan, step);
        else
            plan_record(plan, result_of(plan, letters, step));
    }
}

static void any_order_of_results_gives_the_judging_of_testing_in_order(void **state)
{
    for (uint32_t seed = 0; seed < 5000; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Problem) problem = problem_of(RANDOM_TESTS);
        g_autoptr(GPtrArray) ended = g_ptr_array_new();
        problem->is_scored = seed % 4;
        if (seed % 8) {
            problem->root = group_new("");
            fill_at_random(random, problem->root, ended, 0);
        }
        char letters[RANDOM_TESTS];
        for (size_t i = 0; i < sizeof letters; i++)
            letters[i] = "AAAAAAAAAAAAAAWWTHHJ"[g_rand_int_range(random, 0, 20)];
        g_autoptr(Plan) orderly = test_in_order(plan_new(problem), letters);
        g_autofree char *expected = g_strdup(summary(orderly));

        g_autoptr(Plan) plan = plan_new(problem);
        test_in_any_order(random, plan, letters);

        assert_string_equal(summary(plan), expected);
        assert_int_equal(plan_judging(plan)->outcome.cpu_ms, plan_judging(orderly)->outcome.cpu_ms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(testing_stops_at_the_first_failure),
        cmocka_unit_test(a_problem_without_tests_accepts_nothing),
        cmocka_unit_test(a_compile_error_scores_nothing),
        cmocka_unit_test(the_samples_alone_pass_or_fail),
        cmocka_unit_test(a_subtask_scores_its_weight_times_its_worst_test),
        cmocka_unit_test(a_subtask_whose_dependency_failed_scores_nothing),
        cmocka_unit_test(a_shared_test_runs_once_and_while_any_subtask_needs_it),
        cmocka_unit_test(nine_equal_parts_make_exactly_100),
        cmocka_unit_test(a_checkers_rounding_is_forgiven_but_its_excess_is_not),
        cmocka_unit_test(an_ignored_group_counts_only_for_those_that_need_it),
        cmocka_unit_test(any_order_of_results_gives_the_judging_of_testing_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
