/* What the jury's rulings on runs, teams and problems do to the standings, and their undoing. */
#include "tests/support/scoring_rig.h"

static void given_solves(Scene *scene)
{
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 30, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(1, 0, 0), VERDICT_AC);
}

static uint32_t rule(Scene *scene, Ruling ruling)
{
    return given_ruling(scene, AT(2, 0, 0), ruling);
}

static void the_jurys_latest_verdict_holds_even_over_a_rejudge(void **state)
{
    Scene *scene = *state;
    given_solves(scene);
    uint32_t first =
        rule(scene, (Ruling){.kind = RULING_VERDICT, .target = 1, .verdict = VERDICT_AC});
    given_result(scene, 1, (Attempt){.verdict = VERDICT_TLE});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 10);
    uint32_t second =
        rule(scene, (Ruling){.kind = RULING_VERDICT, .target = 1, .verdict = VERDICT_CE});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 30);

    given_undoing(scene, AT(2, 1, 0), second);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 10);
    given_undoing(scene, AT(2, 2, 0), first);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 50);
}

static void an_overridden_run_has_the_score_given_or_else_all_or_none(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    given_attempt(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0),
                  result_of_subtasks(scene, (Score[]){POINTS(30), POINTS(10)}, 2));

    rule(scene, (Ruling){.kind = RULING_VERDICT,
                         .target = 1,
                         .verdict = VERDICT_WA,
                         .has_amount = true,
                         .amount = POINTS(15)});
    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(15));
    rule(scene, (Ruling){.kind = RULING_VERDICT, .target = 1, .verdict = VERDICT_AC});
    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(100));
    rule(scene, (Ruling){.kind = RULING_VERDICT, .target = 1, .verdict = VERDICT_SV});
    assert_int_equal(total_of(scene, TEAM_X)->score, 0);
}

static void an_ignored_run_is_as_if_never_sent(void **state)
{
    Scene *scene = *state;
    given_solves(scene);
    uint32_t ruling = rule(scene, (Ruling){.kind = RULING_IGNORE, .target = 2});
    assert_int_equal(total_of(scene, TEAM_X)->solved, 0);
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));

    given_undoing(scene, AT(2, 1, 0), ruling);
    assert_true(is_first(scene, TEAM_X, PROBLEM_A));
}

static void penalties_add_up_and_move_ranks(void **state)
{
    Scene *scene = *state;
    given_solves(scene);
    uint32_t ruling =
        rule(scene, (Ruling){.kind = RULING_PENALTY, .team = (char *)"X", .amount = 20});
    rule(scene, (Ruling){.kind = RULING_PENALTY, .team = (char *)"x", .amount = -5});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 65);
    assert_int_equal(rank_of(scene, TEAM_X), 2);

    given_undoing(scene, AT(2, 1, 0), ruling);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 45);
    assert_int_equal(rank_of(scene, TEAM_X), 1);
}

static void points_go_to_the_total(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_KIROV;
    given_solves(scene);

    rule(scene, (Ruling){.kind = RULING_POINTS, .team = (char *)"x", .amount = POINTS(2)});

    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->score, POINTS(99));
    assert_int_equal(total_of(scene, TEAM_X)->score, POINTS(101));
    assert_int_equal(rank_of(scene, TEAM_X), 1);
}

static void a_withdrawn_problem_counts_for_nobody(void **state)
{
    Scene *scene = *state;
    given_solves(scene);
    given_run(scene, TEAM_Z, PROBLEM_B, AT(1, 30, 0), VERDICT_AC);
    uint32_t ruling = rule(scene, (Ruling){.kind = RULING_WITHDRAW, .problem = (char *)"a"});
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 0);
    assert_false(is_first(scene, TEAM_X, PROBLEM_A));
    assert_int_equal(rank_of(scene, TEAM_Z), 1);

    given_undoing(scene, AT(2, 1, 0), ruling);
    assert_int_equal(rank_of(scene, TEAM_Z), 3);
}

static void a_disqualified_team_comes_last_with_no_rank_or_mark(void **state)
{
    Scene *scene = *state;
    given_solves(scene);
    uint32_t ruling = rule(scene, (Ruling){.kind = RULING_DISQUALIFY, .team = (char *)"x"});
    g_autoptr(GArray) placings = standings_rank(scene->views[STANDINGS_TRUE]);
    assert_string_equal(g_array_index(placings, Placing, 2).name, "X");
    assert_int_equal(rank_of(scene, TEAM_X), 0);
    assert_int_equal(rank_of(scene, TEAM_Y), 1);
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));

    given_undoing(scene, AT(2, 1, 0), ruling);
    assert_int_equal(rank_of(scene, TEAM_X), 1);
}

static void rulings_during_the_freeze_betray_no_hidden_verdict(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(4, 10, 0), VERDICT_WA);
    given_run(scene, TEAM_X, PROBLEM_A, AT(4, 20, 0), VERDICT_WA);

    given_ruling(scene, AT(4, 30, 0), (Ruling){.kind = RULING_IGNORE, .target = 1});
    given_ruling(scene, AT(4, 30, 0),
                 (Ruling){.kind = RULING_VERDICT, .target = 2, .verdict = VERDICT_AC});
    given_ruling(scene, AT(4, 30, 0),
                 (Ruling){.kind = RULING_PENALTY, .team = (char *)"x", .amount = -20});

    const Standings *frozen = scene->views[STANDINGS_PUBLIC];
    assert_int_equal(standings_cell(frozen, TEAM_X, PROBLEM_A)->pending, 2);
    assert_int_equal(standings_total(frozen, TEAM_X)->penalty_min, 0);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 240);
}

static void amounts_are_read_in_the_unit_of_their_kind(void **state)
{
    int64_t amount = 0;
    assert_true(ruling_amount_parse(RULING_PENALTY, "-1h", &amount, NULL));
    assert_int_equal(amount, -60);
    assert_true(ruling_amount_parse(RULING_EXTEND, "+20", &amount, NULL));
    assert_int_equal(amount, AT(0, 20, 0));
    assert_true(ruling_amount_parse(RULING_POINTS, "2.5", &amount, NULL));
    assert_int_equal(amount, POINTS(5) / 2);

    g_autoptr(GError) error = NULL;
    assert_false(ruling_amount_parse(RULING_PENALTY, "90s", &amount, &error));
    assert_contains(error->message, "not whole minutes");
    assert_false(ruling_amount_parse(RULING_POINTS, "nan", &amount, NULL));
}

static void every_kind_of_ruling_has_a_name_and_words(void **state)
{
    for (RulingKind kind = 0; kind < RULING_KIND_COUNT; kind++) {
        Ruling ruling = {
            .kind = kind, .team = (char *)"x", .problem = (char *)"a", .verdict = VERDICT_AC};
        g_autofree char *words = ruling_describe(&ruling);
        assert_non_null(words);
        assert_lacks(words, "null");
        assert_int_equal(ruling_kind_parse(ruling_forms[kind].name), kind);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(the_jurys_latest_verdict_holds_even_over_a_rejudge),
        scene_test(an_overridden_run_has_the_score_given_or_else_all_or_none),
        scene_test(an_ignored_run_is_as_if_never_sent),
        scene_test(penalties_add_up_and_move_ranks),
        scene_test(points_go_to_the_total),
        scene_test(a_withdrawn_problem_counts_for_nobody),
        scene_test(a_disqualified_team_comes_last_with_no_rank_or_mark),
        scene_test(rulings_during_the_freeze_betray_no_hidden_verdict),
        scene_test(amounts_are_read_in_the_unit_of_their_kind),
        scene_test(every_kind_of_ruling_has_a_name_and_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
