/* Changing the organiser's files under a running contest. */
#include "console/client/actions.h"
#include "shared/base/files.h"
#include "tests/support/contest_rig.h"

static void add_problem(Rig *rig)
{
    rig_write(rig, "problems/zero/problem.yaml", "name: Zero\nlimits: {time_limit: 1}\n");
    rig_write(rig, "problems/zero/statement.md", "Print 0.\n");
    rig_write(rig, "problems/zero/tests/1.in", "\n");
    rig_write(rig, "problems/zero/tests/1.ans", "0\n");
}

static void a_reload_adds_teams_and_problems_and_keeps_the_rest(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *password = rig_password(rig, "team01");
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    rig_write(rig, "teams.csv", "login,name\nlate,Latecomers\nteam01,Renamed\n");
    add_problem(rig);

    Ran reload = agon(rig, "admin", "jury", "reload");

    assert_status(reload, 0);
    assert_contains(reload.out, "Problem B is new");
    assert_string_equal(rig_password(rig, "team01"), password);
    assert_status(agon(rig, "late", "submit", rig_source(rig, "b.py", "print(0)\n"), "--wait"), 0);
    await_json(rig, "team01", "runs.0.verdict", "AC", "runs");
    assert_contains(agon(rig, "late", "standings").out, "Renamed");
}

static void a_reload_with_a_mistake_changes_nothing(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    add_problem(rig);

    rig_write(rig, "teams.csv", "login,name\nx,One\nx,Two\n");
    assert_contains(agon(rig, "admin", "jury", "reload").err, "teams.csv:3:");
    rig_write(rig, "teams.csv", "login,name\nteam01,One\n");
    folder_remove(scratch_path(rig_folder(rig), "problems/sum"));
    assert_contains(agon(rig, "admin", "jury", "reload").err,
                    "teams have runs on the problem \"sum\"");

    assert_string_equal(rig_judge(rig, "team03", SUM_RIGHT), "AC");
}

static void a_problem_that_only_the_jury_has_tried_may_leave(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
    add_problem(rig);
    folder_remove(scratch_path(rig_folder(rig), "problems/sum"));

    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_string_equal(rig_judge(rig, "team01", "print(0)\n"), "AC");
}

static void a_rejudge_from_before_a_correction_cannot_be_applied(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    Client *jury = rig_connect(rig, "admin");
    wire_free(link_call(jury->link, action_start_rejudge(jury->arena, "run:1", "Test"), NULL));
    wire_free(link_call(jury->link, action_get_rejudge(jury->arena, 1, ANSWER_WHEN_DONE), NULL));
    rig_write(rig, "problems/sum/tests/zz.in", "2 2\n");
    rig_write(rig, "problems/sum/tests/zz.ans", "4\n");

    assert_contains(agon(rig, "admin", "jury", "reload").out, "Problem A has changed");

    g_autoptr(GError) error = NULL;
    assert_null(link_call(jury->link, action_apply_rejudge(jury->arena, 1), &error));
    assert_contains(error->message, "a problem has changed");
}

static void a_tester_follows_a_change_of_the_languages(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    rig_write(rig, "languages.yaml", "c: {name: C17}\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_status(agon(rig, "team02", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    await_json(rig, "team02", "runs.0.verdict", "AC", "runs");
}

static void a_password_edited_in_the_list_replaces_the_old_one(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_auto(GStrv) old = rig_environment(rig, "team01");
    g_autoptr(GBytes) list =
        file_read(scratch_path(rig_folder(rig), "state/passwords.csv"), MIB, NULL);
    g_autoptr(GString) edited = g_string_new(g_bytes_get_data(list, NULL));
    g_string_replace(edited, rig_password(rig, "team01"), "a-new-one", 1);
    rig_write(rig, "state/passwords.csv", edited->str);

    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_string_equal(rig_password(rig, "team01"), "a-new-one");
    assert_status(agon(rig, "team01", "runs"), 0);
    assert_status(rig_agon_in(rig, old, (const char *[]){"runs", NULL}), 1);
}

static void note_refusal(Wire__Reply *reply, const GError *error, void *text)
{
    *(const char **)text = g_intern_string(error ? error->message : "");
    wire_free(reply);
}

static void a_request_made_offline_does_not_reach_the_next_contest(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    rig_stop(rig_broker(rig), SIGTERM);
    while (link_state(team->link) == LINK_ONLINE)
        g_main_context_iteration(NULL, true);
    const char *refusal = NULL;
    link_send(team->link, action_ask(team->arena, NULL, "In the practice round"), note_refusal,
              &refusal);

    assert_int_equal(unlink(scratch_path(rig_folder(rig), "state/contest.db")), 0);
    rig_serve(rig);
    while (!refusal)
        g_main_context_iteration(NULL, true);

    assert_contains(refusal, "no longer served");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_reload_adds_teams_and_problems_and_keeps_the_rest),
        rig_test(a_reload_with_a_mistake_changes_nothing),
        rig_test(a_problem_that_only_the_jury_has_tried_may_leave),
        rig_test(a_rejudge_from_before_a_correction_cannot_be_applied),
        rig_test(a_tester_follows_a_change_of_the_languages),
        rig_test(a_password_edited_in_the_list_replaces_the_old_one),
        rig_test(a_request_made_offline_does_not_reach_the_next_contest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
