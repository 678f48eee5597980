/* Runs, status and standings under each rule set. */
#include "tests/support/screen_contest.h"

static Screen *team_under(Scoring scoring)
{
    Screen *screen = screen_of_team();
    screen_update(screen, sample_scored_snapshot(screen, scoring));
    return screen;
}

static void the_best_so_far_follows_the_rules_from_the_teams_own_runs(void **state)
{
    static const struct {
        Scoring scoring;
        ScoreMode mode;
        const char *status;
    } cases[] = {
        {SCORING_IOI, SCORE_MODE_BEST_SUBTASKS, "~ 70 points, 3 runs"},
        {SCORING_IOI, SCORE_MODE_BEST, "~ 45 points, 3 runs"},
        {SCORING_IOI, SCORE_MODE_LAST, "- 0 points, 3 runs"},
        {SCORING_KIROV, SCORE_MODE_BEST, "~ 44 points, 3 runs"},
        {SCORING_ICPC, SCORE_MODE_BEST, "- Wrong answer, 3 tries"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Screen) screen = screen_of_team();
        Wire__Update *update = sample_scored_snapshot(screen, cases[i].scoring);
        update->contest->score_mode = cases[i].mode;
        screen_update(screen, update);
        screen_push_run(screen, sample_scored_run(screen, 1, 30, 10));
        screen_push_run(screen, sample_scored_run(screen, 2, 5, 40));
        screen_push_run(screen, sample_scored_run(screen, 3, 0, 0));
        assert_shows(screen, cases[i].status);
    }
}

static void under_icpc_a_scored_run_is_only_its_verdict(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_ICPC);
    screen_push_run(screen, sample_scored_run(screen, 1, 30, 10));
    screen_press(screen, "2");
    assert_shows(screen, "- Wrong answer on test 4");
    assert_hides(screen, "points");
    assert_hides(screen, "Subtasks");
}

static void a_scored_run_shows_its_subtasks_and_the_gaps_in_its_tests(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_IOI);
    Wire__Run *run = sample_scored_run(screen, 1, 30, 10);
    run->tests_passed = 4;
    screen_push_run(screen, run);
    assert_shows(screen, "Rank 3 of 6 · 330 points · rank 2 in Juniors");
    Wire__RunDetail *detail = sample_detail(screen, 1);
    detail->tests[3]->verdict = VERDICT_WA;
    Wire__TestResult *later = arena_clone(screen->arena, detail->tests[0]);
    later->test = 9;
    wire_append(screen->arena, detail, tests, later);
    screen_press(screen, "2");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, detail);
    assert_screen(screen, "runs-scored");
}

static void figures_that_the_contest_withholds_are_not_shown_as_zeroes(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_IOI);
    Wire__Run *run = sample_scored_run(screen, 1, 0, 70);
    Wire__Run *testing = sample_run(screen, 2, "otters", "A", VERDICT_NONE);
    run->cpu_ms = run->tests_passed = run->test_count = testing->test_count = 0;
    screen_push_run(screen, run);
    screen_push_run(screen, testing);
    Wire__RunDetail *detail = sample_detail(screen, 1);
    detail->tests += 3;
    detail->n_tests = 1;
    screen_press(screen, "2j");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, detail);
    assert_shows(screen, "Failed   Wrong answer on test 4");
    assert_shows(screen, "? Testing\n");
    assert_hides(screen, "0.00 s");
}

static void passing_the_samples_is_not_called_accepted(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_OLYMPIAD);
    Wire__Run *run = sample_run(screen, 1, "otters", "C", VERDICT_AC);
    run->is_samples_only = true;
    screen_push_run(screen, run);
    assert_shows(screen, "? Passed the samples");
    assert_hides(screen, "Accepted");
    screen_push_run(screen, sample_run(screen, 2, "otters", "C", VERDICT_WA));
    assert_shows(screen, "? An earlier run counts");
    screen_push_run(screen, sample_scored_run(screen, 1, 30, 0));
    assert_shows(screen, "Run 1 on C was judged again: Wrong answer, 30 points.");
}

static void a_team_is_told_of_a_ruling_on_its_run(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Run *run = sample_run(screen, 104, "otters", "E", VERDICT_AC);
    run->counting = WIRE__COUNTING__IGNORED;
    screen_push_run(screen, run);
    assert_shows(screen, "Run 104 on E has changed: Accepted (ignored).");
    assert_hides(screen, "Solved at 1:37");
    run = sample_run(screen, 131, "otters", "C", VERDICT_AC);
    run->is_overridden = true;
    screen_push_run(screen, run);
    assert_shows(screen, "Run 131 on C has changed: Accepted (ruling).");
    run = sample_run(screen, 200, "otters", "D", VERDICT_AC);
    run->counting = WIRE__COUNTING__PRACTICE;
    screen_push_run(screen, run);
    assert_shows(screen, "Run 200 on D: Accepted (practice).");
}

static void standings_by_score_mark_what_does_not_count_and_award_only_when_out(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_scored_snapshot(screen, SCORING_IOI);
    update->contest->gold_medals = update->contest->silver_medals = update->contest->group_winners =
        1;
    update->contest->problems[4]->is_withdrawn = true;
    update->rows[2]->is_ranked = update->rows[4]->is_ranked = false;
    update->rows[4]->is_disqualified = true;
    screen_update(screen, update);
    assert_shows(screen, "! Withdrawn from scoring");
    screen_press(screen, "3");
    assert_hides(screen, "gold");

    update->contest->phase = PHASE_FINALIZED;
    update->contest->is_finalized = update->contest->is_thawed = true;
    screen_update(screen, update);
    assert_screen(screen, "standings-final");
}

static void a_group_is_ranked_among_itself(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_KIROV);
    screen_press(screen, "3g");
    assert_screen(screen, "standings-group");
    screen_press(screen, "g");
    assert_shows(screen, "Group  Seniors");
    assert_hides(screen, "Nested Newts");
    screen_press(screen, "g");
    assert_shows(screen, "Nested Newts");
    assert_shows(screen, "Wrapping Wrens");
}

static void under_runtime_each_case_has_its_time_and_the_fastest_a_mark(void **state)
{
    g_autoptr(Screen) screen = team_under(SCORING_RUNTIME);
    screen_press(screen, "3");
    assert_screen(screen, "standings-runtime");
    screen_press(screen, "<Enter>");
    assert_screen(screen, "standings-cases");
    screen_press(screen, "<→><→><→><→><→>");
    assert_shows(screen, "E.2");
}

static void a_spectator_has_the_standings_and_nothing_else(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    screen_admit(screen, "hall", "The hall", ROLE_SPECTATOR);
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 1));
    assert_screen(screen, "spectator");
    screen_press(screen, "2s");
    assert_shows(screen, "The key s does nothing here.");
    assert_int_equal(screen_count_requests(screen), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_so_far_follows_the_rules_from_the_teams_own_runs),
        cmocka_unit_test(under_icpc_a_scored_run_is_only_its_verdict),
        cmocka_unit_test(a_scored_run_shows_its_subtasks_and_the_gaps_in_its_tests),
        cmocka_unit_test(figures_that_the_contest_withholds_are_not_shown_as_zeroes),
        cmocka_unit_test(passing_the_samples_is_not_called_accepted),
        cmocka_unit_test(a_team_is_told_of_a_ruling_on_its_run),
        cmocka_unit_test(standings_by_score_mark_what_does_not_count_and_award_only_when_out),
        cmocka_unit_test(a_group_is_ranked_among_itself),
        cmocka_unit_test(under_runtime_each_case_has_its_time_and_the_fastest_a_mark),
        cmocka_unit_test(a_spectator_has_the_standings_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
