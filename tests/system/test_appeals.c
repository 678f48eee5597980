/* Overrides of runs with subtasks, and points, through a real broker and into every table. */
#include "shared/contest/score.h"
#include "tests/support/shell.h"

#include <signal.h>

#define JURY(rig, ...) agon(rig, "admin", "jury", __VA_ARGS__, "--reason=Test")
#define RULE(rig, ...) assert_status(JURY(rig, __VA_ARGS__), 0)

/* team01's runs 1 and 2 score (30, 0, 0) and (0, 40, 0). */
static void given_two_runs(Rig *rig, const char *more_settings)
{
    g_autofree char *settings = g_strconcat("name: Cup\nscoring: ioi\n", more_settings, NULL);
    rig_write(rig, "contest.yaml", settings);
    rig_write(rig, "teams.csv", "login,name\nteam01,One\nteam02,Two\n");
    shell(rig_folder(rig), "rm -r problems; mkdir -p problems/three/tests; cd problems/three/tests;"
                           " for i in 1 2 3; do echo $i | tee $i.in >$i.ans; done");
    rig_write(rig, "problems/three/statement.md", "Print the number.\n");
    rig_write(rig, "problems/three/problem.yaml",
              "name: Three\nlimits: {time_limit: 2}\nsubtasks:\n"
              "  - {name: small, points: 30, tests: '1'}\n"
              "  - {name: medium, points: 40, tests: '2'}\n"
              "  - {name: large, points: 30, tests: '3'}\n");
    rig_start_contest(rig);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", "print(1)\n")), 0);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", "print(2)\n")), 0);
    await_json(rig, "admin", "queue.waiting", "0", "jury", "status");
    await_json(rig, "admin", "queue.testing", "0", "jury", "status");
}

static const char *standing(Rig *rig, const char *path)
{
    return json_at(agon(rig, "team02", "standings", "--json").json, path);
}

static const char *exported(Rig *rig, const char *format)
{
    return shell(scratch_folder(), "agon export %s --format %s --output out >said; cat out",
                 rig_folder(rig), format);
}

static void an_upheld_appeal_raises_the_score(void **state)
{
    Rig *rig = *state;
    given_two_runs(rig, "");
    Ran preview = JURY(rig, "override", "1", "WA", "35", "--preview");
    assert_contains(preview.out, "75");
    assert_string_equal(standing(rig, "rows.0.score"), "70");

    RULE(rig, "override", "1", "WA", "35");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);

    assert_string_equal(standing(rig, "rows.0.score"), "75");
    assert_string_equal(standing(rig, "rows.0.problems.0.score"), "75");
    assert_contains(agon(rig, "admin", "jury", "explain", "team01", "A").out, "which adds 5");
    assert_contains(exported(rig, "feed"), "\"score\":75}");
    Client *team = rig_connect(rig, "team01");
    assert_true(client_look_at_runs(team, "", NULL));
    assert_int_equal(model_run(team->model, 1)->subtask_scores[0], POINTS(30));
    assert_int_equal(model_run(team->model, 1)->surplus_score, POINTS(5));
    RULE(rig, "override", "1", "WA", "15");
    assert_string_equal(standing(rig, "rows.0.score"), "55");
    RULE(rig, "undo", "3");
    assert_string_equal(standing(rig, "rows.0.score"), "75");
}

static void the_preview_of_a_run_in_review_starts_from_its_subtasks(void **state)
{
    Rig *rig = *state;
    given_two_runs(rig, "human_judging: true\n");
    assert_status(agon(rig, "admin", "jury", "review", "2"), 0);

    assert_contains(JURY(rig, "override", "1", "WA", "35", "--preview").out, "75");
    RULE(rig, "override", "1", "WA", "35");

    assert_string_equal(standing(rig, "rows.0.score"), "75");
}

static void a_subtask_is_overridden_by_its_name_or_its_number(void **state)
{
    Rig *rig = *state;
    given_two_runs(rig, "");

    RULE(rig, "override", "1", "WA", "10", "--subtask", "large");
    RULE(rig, "override", "1", "WA", "20", "--subtask", "2");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);

    assert_string_equal(standing(rig, "rows.0.score"), "80");
    assert_contains(agon(rig, "admin", "jury", "log").out, "the score 20 on the subtask medium");
    assert_contains(agon(rig, "team01", "messages").out, "It is now: Wrong answer (60)");
    assert_contains(JURY(rig, "override", "1", "WA", "5", "--subtask=4").err,
                    "choose small, medium or large");
    assert_contains(JURY(rig, "override", "1", "WA", "31", "--subtask=large").err, "0 and 30");
    assert_contains(JURY(rig, "override", "1", "WA", "--subtask=large").err, "new score too");
    assert_contains(JURY(rig, "override", "1", "WA", "5", "--subtask=").err, "is empty");
    RULE(rig, "undo", "2");
    assert_string_equal(standing(rig, "rows.0.score"), "70");
}

static void every_table_adds_up_after_points(void **state)
{
    Rig *rig = *state;
    given_two_runs(rig, "");

    RULE(rig, "points", "team01", "5", "--problem", "a");
    assert_lacks(agon(rig, "team02", "standings").out, "Jury");
    RULE(rig, "points", "team01", "2", "--less");
    RULE(rig, "points", "team02", "1", "--problem", "A", "--less");

    assert_string_equal(agon(rig, "team02", "standings").out, "Rank  Team  Score   A  Jury\n"
                                                              "   1  One      73  75    -2\n"
                                                              "   2  Two      -1  -1     .\n");
    assert_string_equal(standing(rig, "rows.0.adjustment"), "-2");
    assert_contains(exported(rig, "csv"),
                    "A score,A pending,adjustment\n1,team01,One,,,,,,0,73,75,,-2\n");
    assert_contains(exported(rig, "html"), "<td>73</td><td class=\"partly\">75</td><td>-2</td>");
    assert_contains(exported(rig, "scoreboard"), "\"adjustment\":-2}");
    assert_contains(exported(rig, "scoreboard"), "\"adjustment\":-1}");
    assert_contains(exported(rig, "feed"), "\"score\":75}");
    assert_contains(
        agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--contest", rig_folder(rig))
            .out,
        "146    75    75    -4\n");
    assert_lacks(agon(rig, "admin", "jury", "explain", "team02", "A").out, "team01");
    assert_status(JURY(rig, "points", "team01", "5", "--problem", "Z"), 2);
    RULE(rig, "withdraw", "A");
    assert_contains(JURY(rig, "points", "team01", "5", "--problem", "A").err, "withdrawn");
}

static void a_penalty_has_its_column_too(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    RULE(rig, "start");

    RULE(rig, "penalty", "team01", "20");

    assert_contains(agon(rig, "team02", "standings").out, "20  .  +20m\n");
    assert_string_equal(standing(rig, "rows.2.adjustment"), "20");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_upheld_appeal_raises_the_score),
        rig_test(the_preview_of_a_run_in_review_starts_from_its_subtasks),
        rig_test(a_subtask_is_overridden_by_its_name_or_its_number),
        rig_test(every_table_adds_up_after_points),
        rig_test(a_penalty_has_its_column_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
