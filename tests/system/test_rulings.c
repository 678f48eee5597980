/* The clock, rulings and the rule sets, through a real broker. */
#include "console/client/actions.h"
#include "shared/base/files.h"
#include "tests/support/ending.h"

#define RULE(rig, ...) assert_status(agon(rig, "admin", "jury", __VA_ARGS__, "--reason=Test"), 0)

/* It passes the sample, and the secret test `pass` alone. */
#define PASSES(pass) \
    "a, b = map(int, input().split())\nprint(a + b if a in (0, " #pass ") else -1)\n"

/* A contest that began so many minutes ago, whose problem has a sample and tests 1 to 4. */
static void serve_since(Rig *rig, int minutes, const char *more_settings)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) start = g_date_time_add_minutes(now, -minutes);
    g_autofree char *head =
        g_date_time_format(start, "name: Test\nstart_time: %FT%TZ\nduration: 2h\n");
    g_autofree char *settings = g_strconcat(head, more_settings, NULL);
    rig_write(rig, "contest.yaml", settings);
    rig_write(rig, "teams.csv", "login,name,room\nteam01,One,Lab 1\nteam02,Two,Lab 2\n");
    folder_remove(scratch_path(rig_folder(rig), "problems"));
    rig_write(rig, "problems/four/problem.yaml", "name: Four\nlimits: {time_limit: 2}\n");
    rig_write(rig, "problems/four/statement.md", "Add.\n");
    for (int i = 0; i <= 4; i++) {
        g_autofree char *input =
            g_strdup_printf("problems/four/tests/%s%d.in", i ? "" : "sample", i);
        g_autofree char *answer =
            g_strdup_printf("problems/four/tests/%s%d.ans", i ? "" : "sample", i);
        g_autofree char *numbers = g_strdup_printf("%d 10\n", i);
        g_autofree char *sum = g_strdup_printf("%d\n", i + 10);
        rig_write(rig, input, numbers);
        rig_write(rig, answer, sum);
    }
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
}

static const char *standing(Rig *rig, const char *login, const char *path)
{
    return json_at(agon(rig, login, "standings", "--json").json, path);
}

static const Wire__Contest *contest_for(Rig *rig, const char *login)
{
    Client *client = rig_connect(rig, login);
    assert_true(client_look(client, LOOK_AT_CONTEST, NULL));
    return client->model->contest;
}

static void a_removed_interval_moves_runs_and_can_be_put_back(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 90, "");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    RULE(rig, "remove-interval", "1:00", "1:20");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    assert_string_equal(standing(rig, "team02", "rows.0.penalty"), "70");

    RULE(rig, "undo", "2");
    assert_string_equal(standing(rig, "team02", "rows.0.penalty"), "90");
    assert_contains(agon(rig, "admin", "jury", "rulings").out, "(undone) 0:20:00 from");
}

static void a_pause_stops_the_clock_and_an_extension_moves_end_and_freeze(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 30, "scoreboard_freeze_duration: 1h\n");

    RULE(rig, "pause");
    int64_t paused_contest_ms = contest_for(rig, "team01")->now_contest_ms;
    RULE(rig, "extend", "15m");

    const Wire__Contest *contest = contest_for(rig, "team01");
    assert_true(contest->is_paused);
    assert_int_equal(contest->now_contest_ms, paused_contest_ms);
    assert_int_equal(contest->duration_ms, 135 * MS_PER_MIN);
    assert_int_equal(contest->freeze_contest_ms, 75 * MS_PER_MIN);
    RULE(rig, "resume");
    assert_in_range(contest_for(rig, "team01")->now_contest_ms, paused_contest_ms,
                    paused_contest_ms + MS_PER_MIN);
}

static void extra_time_counts_for_its_room_and_delays_the_thaw(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 125, "scoreboard_freeze_duration: 1h\n");

    RULE(rig, "extra-time", "--room", "lab 2", "30m");

    const char *path = rig_source(rig, "a.py", SUM_RIGHT);
    assert_status(agon(rig, "team01", "submit", path, "--wait"), 1);
    assert_status(agon(rig, "team02", "submit", path, "--wait"), 0);
    assert_string_equal(standing(rig, "admin", "rows.0.team"), "team02");
    assert_string_equal(standing(rig, "admin", "rows.1.solved"), "0");
    assert_contains(agon(rig, "admin", "jury", "thaw").err, "extra time");

    rig_write(rig, "teams.csv", "login,name,room\nteam01,One,Lab 2\nteam02,Two,Lab 1\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_string_equal(standing(rig, "admin", "rows.0.team"), "team02");
}

static void a_solves_minute_is_rounded_like_its_penalty(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "time_rounding: ceil\n");

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    assert_string_equal(standing(rig, "team01", "rows.0.penalty"), "11");
    assert_string_equal(standing(rig, "team01", "rows.0.problems.0.minute"), "11");
}

static void editing_the_settings_does_not_lift_a_freeze(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 70, "scoreboard_freeze_duration: 1h\n");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    rig_write(rig, "contest.yaml", "name: Test\nduration: 3h\nscoreboard_freeze_duration: 1h\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_int_equal(contest_for(rig, "team02")->duration_ms, 3 * MS_PER_HOUR);
    assert_string_equal(standing(rig, "team02", "rows.0.solved"), "0");
}

static void an_olympiads_full_scores_wait_for_the_thaw(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: olympiad\n");
    assert_string_equal(rig_judge(rig, "team01", PASSES(2)), "AC");
    RULE(rig, "freeze");
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");

    rig_end_contest(rig);
    await_json(rig, "admin", "rows.0.score", "25", "standings");

    assert_string_equal(standing(rig, "team02", "rows.0.score"), "0");
    assert_status(agon(rig, "admin", "jury", "extend", "5m"), 1);
    assert_contains(agon(rig, "admin", "jury", "override", "1", "WA", "500", "--reason=x").err,
                    "between 0 and 100");
    RULE(rig, "thaw");
    assert_string_equal(standing(rig, "team02", "rows.0.score"), "25");
}

static void a_judge_error_in_the_full_judging_does_not_show_through_the_freeze(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: olympiad\n");
    rig_write(rig, "problems/four/output_validator/check.py",
              "import sys\nsys.exit(42 if open(sys.argv[1]).read(1) == '0' else 7)\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_string_equal(rig_judge(rig, "team01", PASSES(1)), "AC");
    assert_string_equal(rig_judge(rig, "team01", PASSES(2)), "AC");
    RULE(rig, "freeze");
    const char *before = standing(rig, "team02", "rows");

    rig_end_contest(rig);
    await_json(rig, "admin", "runs.1.verdict", "JE", "runs");

    assert_string_equal(standing(rig, "team02", "rows"), before);
}

static void a_withdrawn_problem_does_not_hold_up_the_results(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    RULE(rig, "start");
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    rig_end_contest(rig);
    assert_contains(agon(rig, "admin", "jury", "finalize").err, "verdict, but for run 1");

    RULE(rig, "withdraw", "A");

    RULE(rig, "finalize");
    assert_contains(agon(rig, "admin", "jury", "rulings").out, "the results are final");
}

static void rulings_change_the_standings_and_are_explained(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "");
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_status(agon(rig, "admin", "jury", "override", "2", "AC"), 2);

    RULE(rig, "override", "2", "AC");
    assert_string_equal(standing(rig, "team02", "rows.0.penalty"), "30");
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.1.verdict"),
                        "AC");
    RULE(rig, "ignore", "1");
    RULE(rig, "penalty", "TEAM01", "3", "--less");
    assert_string_equal(standing(rig, "team02", "rows.0.penalty"), "7");

    const char *story = agon(rig, "admin", "jury", "explain", "team01", "a").out;
    assert_contains(story, "minute 10 + 0 rejected");
    assert_contains(story, "by admin: run 1 is ignored (Test)");
    RULE(rig, "disqualify", "team01");
    assert_string_equal(standing(rig, "team02", "rows.1.team"), "team01");
    assert_string_equal(standing(rig, "team02", "rows.1.rank"), "absent");
}

static void finalizing_lists_what_is_open_and_the_analysis_shows_the_tests(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 130, "");
    assert_status(agon(rig, "team01", "ask", "Is it over?"), 0);
    Client *team = rig_connect(rig, "team01");
    g_autoptr(Wire__Reply) before =
        link_call(team->link, action_get_statement(team->arena, "A"), NULL);
    assert_int_equal(before->statement->n_attachments, 0);

    assert_contains(agon(rig, "admin", "jury", "finalize").err, "answer, but for question 1");
    assert_status(agon(rig, "admin", "jury", "answer", "1", "Yes."), 0);
    RULE(rig, "finalize");
    assert_contains(agon(rig, "admin", "jury", "penalty", "team01", "5", "--reason=Late").err,
                    "final");
    RULE(rig, "analysis");

    g_autoptr(Wire__Reply) after =
        link_call(team->link, action_get_statement(team->arena, "A"), NULL);
    assert_int_equal(after->statement->n_attachments, 10);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--wait"), 0);
    assert_string_equal(standing(rig, "team01", "rows.0.solved"), "0");
}

static void ioi_scores_a_plain_problem_by_its_tests_and_limits_the_runs(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: ioi\nruns_per_problem: 2\n");

    assert_string_equal(rig_judge(rig, "team01", PASSES(3)), "WA");
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");

    assert_contains(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)).err,
                    "used its 2 runs");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.0.score"), "25");
    assert_string_equal(standing(rig, "team02", "rows.0.score"), "25");
}

static size_t tests_shown(Rig *rig, const char *login)
{
    Client *client = rig_connect(rig, login);
    g_autoptr(Wire__Reply) reply =
        link_call(client->link, action_get_run(client->arena, 1, ANSWER_AT_ONCE), NULL);
    return reply->run->n_tests;
}

static void feedback_decides_which_tests_a_team_is_shown(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: ioi\n");
    assert_string_equal(rig_judge(rig, "team01", PASSES(3)), "WA");
    assert_int_equal(tests_shown(rig, "team01"), 5);

    rig_write(rig, "contest.yaml", "name: Test\nscoring: ioi\nfeedback: first_failure\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_int_equal(tests_shown(rig, "team01"), 1);

    rig_write(rig, "contest.yaml", "name: Test\nscoring: ioi\nfeedback: none\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_int_equal(tests_shown(rig, "team01"), 0);
    assert_int_equal(tests_shown(rig, "admin"), 5);
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.0.failed_test"),
                        "null");
}

static void an_olympiad_scores_the_last_run_that_passed_the_samples_afterwards(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: olympiad\n");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_string_equal(rig_judge(rig, "team01", PASSES(2)), "AC");
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_string_equal(standing(rig, "admin", "rows.0.score"), "0");

    rig_end_contest(rig);

    await_json(rig, "team02", "rows.0.score", "25", "standings");
    json_t *runs = agon(rig, "team01", "runs", "--json").json;
    assert_string_equal(json_at(runs, "runs.0.score"), "null");
    assert_string_equal(json_at(runs, "runs.1.verdict"), "WA");
    RULE(rig, "finalize");
}

static void runtime_ranks_by_cases_and_then_by_time(void **state)
{
    Rig *rig = *state;
    serve_since(rig, 10, "scoring: runtime\n");
    const char *slow = "import time\nwhile time.process_time() < 0.2: pass\n" SUM_RIGHT;

    assert_string_equal(rig_judge(rig, "team02", PASSES(1)), "WA");
    assert_string_equal(rig_judge(rig, "team01", slow), "AC");
    assert_string_equal(standing(rig, "admin", "rows.0.team"), "team01");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");

    assert_string_equal(standing(rig, "admin", "rows.0.team"), "team02");
    assert_string_equal(standing(rig, "admin", "rows.1.rank"), "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_removed_interval_moves_runs_and_can_be_put_back),
        rig_test(a_pause_stops_the_clock_and_an_extension_moves_end_and_freeze),
        rig_test(extra_time_counts_for_its_room_and_delays_the_thaw),
        rig_test(a_solves_minute_is_rounded_like_its_penalty),
        rig_test(editing_the_settings_does_not_lift_a_freeze),
        rig_test(an_olympiads_full_scores_wait_for_the_thaw),
        rig_test(a_judge_error_in_the_full_judging_does_not_show_through_the_freeze),
        rig_test(a_withdrawn_problem_does_not_hold_up_the_results),
        rig_test(rulings_change_the_standings_and_are_explained),
        rig_test(finalizing_lists_what_is_open_and_the_analysis_shows_the_tests),
        rig_test(ioi_scores_a_plain_problem_by_its_tests_and_limits_the_runs),
        rig_test(feedback_decides_which_tests_a_team_is_shown),
        rig_test(an_olympiad_scores_the_last_run_that_passed_the_samples_afterwards),
        rig_test(runtime_ranks_by_cases_and_then_by_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
