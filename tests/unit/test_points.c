/* The rule sets that count points or cases: ioi, kirov, olympiad and runtime. */
#include "tests/support/scoring_rig.h"

#define FAILED_CASE_MS (10 * MS_PER_S)

static uint32_t given_points(Scene *scene, uint32_t team, int minute, int points)
{
    return given_attempt(scene, team, PROBLEM_A, AT(0, minute, 0),
                         result_of_points(POINTS(points)));
}

static void given_subtasks(Scene *scene, int minute, int first, int second)
{
    given_attempt(scene, TEAM_X, PROBLEM_A, AT(0, minute, 0),
                  result_of_subtasks(scene, (Score[]){POINTS(first), POINTS(second)}, 2));
}

static Score score_under(Scene *scene, ScoreMode mode)
{
    scene->settings->score_mode = mode;
    scene_refresh(scene);
    return total_of(scene, TEAM_X)->score;
}

static void assert_explained(Scene *scene, const char *words)
{
    g_autofree char *story = standings_explain(scene->views[STANDINGS_TRUE], TEAM_X, PROBLEM_A);
    assert_contains(story, words);
}

static void ioi_counts_the_best_subtasks_or_the_best_or_last_run(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    given_subtasks(scene, 10, 30, 10);
    given_subtasks(scene, 20, 0, 40);
    given_subtasks(scene, 30, 0, 5);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 40, 0), VERDICT_CE);

    assert_explained(scene, "Subtask 1 at its best: 30.\nSubtask 2 at its best: 40.\n");
    assert_int_equal(score_under(scene, SCORE_MODE_BEST_SUBTASKS), POINTS(70));
    assert_int_equal(score_under(scene, SCORE_MODE_BEST), POINTS(40));
    assert_int_equal(score_under(scene, SCORE_MODE_LAST), POINTS(5));
    assert_explained(scene, "Run 4 at 0:40:00, Compile error: costs nothing.\n"
                            "The last run that compiled counts: 5 points.");
}

static void a_worse_last_run_takes_the_solve_and_its_mark_away(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    scene->settings->score_mode = SCORE_MODE_LAST;
    given_points(scene, TEAM_X, 10, 100);
    given_points(scene, TEAM_Y, 20, 100);
    given_points(scene, TEAM_X, 30, 60);

    assert_false(cell_of(scene, TEAM_X, PROBLEM_A)->is_solved);
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->rejected, 2);
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void given_ninth(Scene *scene, uint32_t team, uint32_t subtask)
{
    Score scores[9] = {0};
    scores[subtask] = score_share(POINTS(100), subtask, 9);
    given_attempt(scene, team, PROBLEM_A, AT(0, 10, 0), result_of_subtasks(scene, scores, 9));
}

static void nine_equal_subtasks_make_exactly_100_and_are_worth_the_same(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    for (uint32_t subtask = 0; subtask < 9; subtask++)
        given_ninth(scene, TEAM_X, subtask);
    given_ninth(scene, TEAM_Y, 0);
    given_ninth(scene, TEAM_Z, 8);

    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(100));
    assert_int_equal(rank_of(scene, TEAM_Y), 2);
    assert_int_equal(rank_of(scene, TEAM_Z), 2);
}

static void a_thousandth_of_a_point_parts_teams_and_time_does_not(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    given_points(scene, TEAM_X, 10, 50);
    given_points(scene, TEAM_Y, 20, 50);
    given_attempt(scene, TEAM_Z, PROBLEM_A, AT(0, 30, 0), result_of_points(POINTS(50) + 1000));

    assert_int_equal(rank_of(scene, TEAM_Z), 1);
    assert_int_equal(rank_of(scene, TEAM_X), 2);
    assert_int_equal(rank_of(scene, TEAM_Y), 2);
}

static void kirov_takes_a_point_for_each_earlier_attempt(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_KIROV;
    given_points(scene, TEAM_X, 10, 60);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 15, 0), VERDICT_CE);
    given_points(scene, TEAM_X, 20, 90);
    given_points(scene, TEAM_X, 30, 80);
    given_points(scene, TEAM_Y, 10, 0);
    given_points(scene, TEAM_Y, 20, 0);

    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(89));
    assert_int_equal(total_of(scene, TEAM_Y)->score, 0);
    assert_explained(scene, "90 points, less 1 for 1 earlier, is 89.");
}

static void olympiad_scores_the_last_run_that_passed_the_samples(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_OLYMPIAD;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    uint32_t last = given_run(scene, TEAM_X, PROBLEM_A, AT(0, 20, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 0), VERDICT_WA);
    assert_false(cell_of(scene, TEAM_X, PROBLEM_A)->has_score);
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->pending, 1);
    assert_explained(scene, "Run 2 will be judged in full after the end.");

    given_result(scene, last, result_of_points(POINTS(35)));

    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(35));
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->pending, 0);
}

static void under_olympiad_passing_the_samples_is_no_claim_to_first_to_solve(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_OLYMPIAD;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    given_points(scene, TEAM_Y, 20, 100);
    given_points(scene, TEAM_X, 30, 100);

    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));
    assert_false(is_first(scene, TEAM_X, PROBLEM_A));
}

static void given_runner_problem(Scene *scene)
{
    Problem *problem = scene->problems->pdata[PROBLEM_A];
    scene->settings->scoring = SCORING_RUNTIME;
    problem->runner = runner_new();
    problem->runner->failed_case_ms = FAILED_CASE_MS;
    for (int i = 0; i < 10; i++)
        g_ptr_array_add(problem->tests, test_new("case", "in", "ans"));
}

static uint32_t given_cases(Scene *scene, uint32_t team, size_t passed, int64_t each_ms)
{
    int64_t times_ms[10];
    for (size_t i = 0; i < G_N_ELEMENTS(times_ms); i++)
        times_ms[i] = i < passed ? each_ms : CASE_FAILED;
    return given_attempt(scene, team, PROBLEM_A, AT(0, 10, 0),
                         result_of_cases(scene, times_ms, G_N_ELEMENTS(times_ms)));
}

static void runtime_prefers_more_cases_and_then_less_time(void **state)
{
    Scene *scene = *state;
    given_runner_problem(scene);
    given_cases(scene, TEAM_X, 10, 9900);
    given_cases(scene, TEAM_X, 9, 1);
    given_cases(scene, TEAM_Y, 9, 200);
    given_cases(scene, TEAM_Y, 9, 100);
    given_cases(scene, TEAM_Z, 9, 150);

    assert_int_equal(total_of(scene, TEAM_X)->time_ms, 99 * MS_PER_S);
    assert_int_equal(total_of(scene, TEAM_Y)->time_ms, 900 + FAILED_CASE_MS);
    assert_int_equal(rank_of(scene, TEAM_X), 1);
    assert_int_equal(rank_of(scene, TEAM_Y), 2);
    assert_int_equal(rank_of(scene, TEAM_Z), 3);
    assert_explained(scene, "The best run counts: 10 cases in 99.00 s");
}

static void under_runtime_sending_nothing_is_as_slow_as_failing(void **state)
{
    Scene *scene = *state;
    given_runner_problem(scene);
    given_cases(scene, TEAM_X, 0, 0);

    assert_int_equal(total_of(scene, TEAM_Y)->time_ms, 10 * FAILED_CASE_MS);
    assert_int_equal(rank_of(scene, TEAM_X), 1);
    assert_int_equal(rank_of(scene, TEAM_Y), 1);
}

static void under_runtime_the_jury_may_grant_cases(void **state)
{
    Scene *scene = *state;
    given_runner_problem(scene);
    uint32_t run = given_cases(scene, TEAM_X, 2, 100);

    given_ruling(scene, AT(1, 0, 0),
                 (Ruling){.kind = RULING_VERDICT,
                          .target = run,
                          .verdict = VERDICT_WA,
                          .has_amount = true,
                          .amount = POINTS(7)});

    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(7));
}

static void scores_are_shown_to_a_hundredth(void **state)
{
    assert_string_equal(format_score(POINTS(100)).text, "100");
    assert_string_equal(format_score(POINTS(100) / 3).text, "33.33");
    assert_string_equal(format_score(POINTS(-5) / 2).text, "-2.5");
    assert_string_equal(format_score(-1).text, "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(ioi_counts_the_best_subtasks_or_the_best_or_last_run),
        scene_test(a_worse_last_run_takes_the_solve_and_its_mark_away),
        scene_test(nine_equal_subtasks_make_exactly_100_and_are_worth_the_same),
        scene_test(a_thousandth_of_a_point_parts_teams_and_time_does_not),
        scene_test(kirov_takes_a_point_for_each_earlier_attempt),
        scene_test(olympiad_scores_the_last_run_that_passed_the_samples),
        scene_test(under_olympiad_passing_the_samples_is_no_claim_to_first_to_solve),
        scene_test(runtime_prefers_more_cases_and_then_less_time),
        scene_test(under_runtime_sending_nothing_is_as_slow_as_failing),
        scene_test(under_runtime_the_jury_may_grant_cases),
        scene_test(scores_are_shown_to_a_hundredth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
