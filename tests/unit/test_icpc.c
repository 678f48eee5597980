/* The icpc rules, first to solve, and the freeze. */
#include "tests/support/scoring_rig.h"

static void a_solve_in_the_first_minute_costs_nothing(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 0, 59) + 999, VERDICT_AC);

    assert_int_equal(total_of(scene, TEAM_X)->solved, 1);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 0);
}

static void only_rejections_before_the_solve_cost_penalty(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 12, 0), VERDICT_CE);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 59), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 40, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_B, AT(0, 41, 0), VERDICT_WA);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 50);

    scene->settings->has_compile_error_penalty = true;
    scene_refresh(scene);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 70);
}

static void times_are_rounded_as_the_settings_say(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 59), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_B, AT(0, 20, 59), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_B, AT(0, 20, 29), VERDICT_AC);
    static const int64_t penalties_min[][2] = {[ROUNDING_FLOOR] = {30, 30},
                                               [ROUNDING_CEIL] = {32, 31},
                                               [ROUNDING_NEAREST] = {32, 30},
                                               [ROUNDING_SUM_THEN_FLOOR] = {31, 30}};

    for (TimeRounding rounding = 0; rounding < G_N_ELEMENTS(penalties_min); rounding++) {
        scene->settings->time_rounding = rounding;
        scene_refresh(scene);
        assert_int_equal(total_of(scene, TEAM_X)->penalty_min, penalties_min[rounding][0]);
        assert_int_equal(total_of(scene, TEAM_Y)->penalty_min, penalties_min[rounding][1]);
    }
}

static void the_earlier_last_solve_breaks_a_tie(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 25, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_B, AT(0, 35, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_B, AT(0, 50, 0), VERDICT_AC);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 60);
    assert_int_equal(total_of(scene, TEAM_Y)->penalty_min, 60);
    assert_int_equal(rank_of(scene, TEAM_Y), 1);
    assert_int_equal(rank_of(scene, TEAM_X), 2);

    scene->settings->tie_break = TIE_BREAK_NONE;
    scene_refresh(scene);
    assert_int_equal(rank_of(scene, TEAM_X), 1);
}

static void seconds_decide_first_to_solve_but_not_the_rank(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 1), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 10, 59), VERDICT_AC);

    assert_int_equal(rank_of(scene, TEAM_X), 1);
    assert_int_equal(rank_of(scene, TEAM_Y), 1);
    assert_int_equal(rank_of(scene, TEAM_Z), 3);
    assert_true(is_first(scene, TEAM_X, PROBLEM_A));
    assert_false(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void a_run_counts_from_the_start_until_just_before_the_end(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_Z, PROBLEM_A, -1, VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(5, 0, 0) - 1, VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(5, 0, 0), VERDICT_AC);

    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 299);
    assert_int_equal(total_of(scene, TEAM_Y)->solved, 0);
    assert_int_equal(total_of(scene, TEAM_Z)->solved, 0);
}

static void an_earlier_judge_error_holds_up_first_to_solve(void **state)
{
    Scene *scene = *state;
    uint32_t broken = given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_JE);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 20, 0), VERDICT_AC);
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->pending, 1);
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->rejected, 0);
    assert_false(is_first(scene, TEAM_Y, PROBLEM_A));

    given_result(scene, broken, (Attempt){.verdict = VERDICT_WA});
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void guests_and_the_jury_take_no_rank_and_no_first_solve(void **state)
{
    Scene *scene = *state;
    ((Account *)scene->accounts->pdata[TEAM_X])->is_ranked = false;
    given_run(scene, ACCOUNT_JURY, PROBLEM_A, AT(0, 1, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 2, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 3, 0), VERDICT_AC);

    assert_int_equal(total_of(scene, ACCOUNT_JURY)->solved, 0);
    assert_int_equal(total_of(scene, TEAM_X)->solved, 1);
    assert_int_equal(rank_of(scene, TEAM_X), 0);
    assert_int_equal(rank_of(scene, TEAM_Y), 1);
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void a_rejudge_that_accepts_an_earlier_run_moves_the_solve_and_the_mark(void **state)
{
    Scene *scene = *state;
    uint32_t first = given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_TLE);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 20, 0), VERDICT_TLE);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 25, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 0), VERDICT_AC);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 70);

    given_result(scene, first, (Attempt){.verdict = VERDICT_AC});

    assert_int_equal(total_of(scene, TEAM_X)->solved, 1);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 10);
    assert_true(is_first(scene, TEAM_X, PROBLEM_A));
    assert_false(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void a_result_that_arrives_twice_counts_once(void **state)
{
    Scene *scene = *state;
    uint32_t run = given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 0), VERDICT_AC);

    given_result(scene, run, (Attempt){.verdict = VERDICT_WA});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 50);
    given_result(scene, run, (Attempt){.verdict = VERDICT_AC});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 10);
}

static void a_run_sent_before_the_freeze_is_public_whenever_it_is_judged(void **state)
{
    Scene *scene = *state;
    uint32_t run = given_run(scene, TEAM_X, PROBLEM_A, AT(3, 59, 59), VERDICT_NONE);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(4, 1, 0), VERDICT_AC);

    given_result(scene, run, (Attempt){.verdict = VERDICT_AC});

    assert_int_equal(standings_total(scene->views[STANDINGS_PUBLIC], TEAM_X)->penalty_min, 239);
}

static void every_run_from_the_freeze_on_is_pending_until_the_thaw(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(4, 0, 0), VERDICT_CE);
    given_run(scene, TEAM_X, PROBLEM_A, AT(4, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(4, 20, 0), VERDICT_WA);
    const Standings *frozen = scene->views[STANDINGS_PUBLIC];
    assert_int_equal(standings_cell(frozen, TEAM_X, PROBLEM_A)->pending, 3);
    assert_int_equal(standings_total(frozen, TEAM_X)->solved, 0);
    assert_false(standings_is_first(frozen, TEAM_X, PROBLEM_A));
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 250);

    given_ruling(scene, AT(5, 10, 0), (Ruling){.kind = RULING_THAW});
    assert_int_equal(standings_total(scene->views[STANDINGS_PUBLIC], TEAM_X)->penalty_min, 250);
}

static void a_cell_is_explained_run_by_run(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 12, 0), VERDICT_CE);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 59), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 40, 0), VERDICT_WA);

    g_autofree char *story = standings_explain(scene->views[STANDINGS_TRUE], TEAM_X, PROBLEM_A);

    assert_string_equal(story, "Run 1 at 0:10:00, Wrong answer: a rejected try.\n"
                               "Run 2 at 0:12:00, Compile error: costs nothing.\n"
                               "Run 3 at 0:30:59, Accepted: solves the problem.\n"
                               "Run 4 at 0:40:00, Wrong answer: came after the solving run.\n"
                               "Penalty: minute 30 + 1 rejected x 20 = 50 min.\n"
                               "It was the first to solve the problem.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_solve_in_the_first_minute_costs_nothing),
        scene_test(only_rejections_before_the_solve_cost_penalty),
        scene_test(times_are_rounded_as_the_settings_say),
        scene_test(the_earlier_last_solve_breaks_a_tie),
        scene_test(seconds_decide_first_to_solve_but_not_the_rank),
        scene_test(a_run_counts_from_the_start_until_just_before_the_end),
        scene_test(an_earlier_judge_error_holds_up_first_to_solve),
        scene_test(guests_and_the_jury_take_no_rank_and_no_first_solve),
        scene_test(a_rejudge_that_accepts_an_earlier_run_moves_the_solve_and_the_mark),
        scene_test(a_result_that_arrives_twice_counts_once),
        scene_test(a_run_sent_before_the_freeze_is_public_whenever_it_is_judged),
        scene_test(every_run_from_the_freeze_on_is_pending_until_the_thaw),
        scene_test(a_cell_is_explained_run_by_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
