/* The dashboard's actions as commands, against a real broker. */
#include "tests/support/calls.h"

#include <string.h>

/* Runs `agon jury` with --json as the admin, which must succeed. */
#define jury(rig, ...) succeeded(agon(rig, "admin", "jury", __VA_ARGS__, "--json"))

static json_t *succeeded(Ran ran)
{
    assert_status(ran, 0);
    return ran.json;
}

static void assert_solved(Rig *rig, const char *count)
{
    assert_string_equal(json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.solved"),
                        count);
}

static void a_preview_tells_the_effect_and_changes_nothing(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_WRONG);
    assert_string_equal(
        json_at(jury(rig, "override", "1", "AC", "--preview"), "moves.0.after.solved"), "1");
    assert_contains(agon(rig, "admin", "jury", "extend", "20m", "--preview").out, "The end: ");
    assert_string_equal(json_at(jury(rig, "finalize", "--preview"), "checklist.0.met"), "false");
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);
    json_t *entry = jury(rig, "submit", "team02", source, "--at", "0:00", "--preview");
    assert_string_equal(json_at(entry, "moves.0.team"), "team02");
    assert_string_equal(json_at(entry, "moves.0.after.solved"), "1");
    assert_string_equal(json_at(agon(rig, "team02", "runs", "--json").json, "runs"), "[]");
    assert_string_equal(json_at(jury(rig, "rulings"), "rulings.1"), "absent");
    assert_solved(rig, "0");
    assert_status(agon(rig, "admin", "jury", "override", "1", "fine", "--preview"), 2);
}

static void a_run_is_reported_saved_whole_and_run_again(void **state)
{
    Rig *rig = *state;
    g_autofree char *blanks = g_strnfill(100 * KIB, ' ');
    g_autofree char *input = g_strconcat("20", blanks, "22\n", NULL);
    rig_write(rig, "problems/sum/tests/x.in", input);
    rig_write(rig, "problems/sum/tests/x.ans", "41\n");
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_WRONG);
    rig_judge(rig, "team01", SUM_RIGHT);
    assert_contains(agon(rig, "admin", "jury", "run", "2").out, "!   1  42");

    const char *folder = scratch_folder();
    json_t *run =
        jury(rig, "run", "2", "--save", "*.in", "--save", "run.changes", "--into", folder);
    g_autofree char *saved = NULL;
    g_autofree char *changes = NULL;
    assert_true(g_file_get_contents(json_at(run, "saved.0.path"), &saved, NULL, NULL));
    assert_true(g_file_get_contents(json_at(run, "saved.1.path"), &changes, NULL, NULL));
    assert_true(strcmp(saved, input) == 0);
    assert_string_equal(changes, "@ line 1\n-" SUM_WRONG "+" SUM_RIGHT);
    assert_status(agon(rig, "admin", "jury", "run", "2", "--save", "nothing"), 2);

    assert_string_equal(
        json_at(jury(rig, "rerun", "2", "--times", "2", "--tester", "tester1"), "reruns.1.verdict"),
        "WA");
    assert_string_equal(json_at(jury(rig, "problem", "a"), "tests.0.failed_runs"), "1");
}

static void a_rejudge_spares_accepted_runs_and_is_undone(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/x.in", "20 22\n");
    rig_write(rig, "problems/sum/tests/x.ans", "42\n");
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_RIGHT);
    rig_judge(rig, "team02", SUM_WRONG);
    rig_write(rig, "problems/sum/tests/x.ans", "41\n");
    jury(rig, "reload");
    assert_string_equal(json_at(jury(rig, "problem", "A"), "outdated"), "2");
    jury(rig, "rejudge", "version:old", "--spare-accepted", "--apply", "--reason", "New test");
    assert_solved(rig, "1");
    jury(rig, "rejudge", "run:1", "--apply", "--reason", "New test");
    assert_string_equal(json_at(jury(rig, "undo-rejudge", "2", "--preview"), "runs.0.after"), "AC");
    assert_solved(rig, "0");
    jury(rig, "undo-rejudge", "2", "--reason", "The old test was right");
    assert_solved(rig, "1");
    assert_contains(agon(rig, "admin", "jury", "log").out, "The old test was right");
}

static void a_run_sent_for_a_new_team_is_reviewed_and_earns_a_balloon(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Floor\nhuman_judging: true\n");
    rig_write(rig, "teams.csv", "login,name,role\nteam01,Ants,\nrunner,Runner,volunteer\n");
    rig_start_contest(rig);
    const char *password =
        json_at(jury(rig, "add-account", "larks", "Late Larks", "--room", "Lab 2"), "password");
    assert_string_not_equal(json_at(jury(rig, "reset-password", "larks"), "password"), password);
    assert_string_equal(json_at(jury(rig, "teams", "--room", "lab 2"), "teams.0.presence"),
                        "never connected");

    jury(rig, "submit", "larks", rig_source(rig, "a.py", SUM_WRONG), "--at", "0:00", "--reason",
         "No network");
    await_json(rig, "admin", "runs.0.advice", "WA", "jury", "reviews");
    assert_string_equal(json_at(jury(rig, "status"), "queue.in_review"), "1");
    jury(rig, "override", "1", "AC", "--reason", "Close enough");
    assert_string_equal(json_at(jury(rig, "reviews"), "runs"), "[]");

    await_json(rig, "runner", "tasks.0.team", "larks", "jury", "tasks");
    assert_string_equal(
        json_at(agon(rig, "runner", "jury", "task", "1", "done", "--json").json, "state"), "done");
    assert_string_equal(json_at(jury(rig, "tasks"), "tasks"), "[]");
}

static void an_answer_goes_to_a_room_and_an_alert_is_dismissed(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Rooms\nstock_answers: [Certainly.]\n");
    rig_write(rig, "teams.csv", "login,name,room\nt1,Ants,Lab\nt2,Bees,Lab\nt3,Cats,Hall\n");
    rig_start_contest(rig);
    assert_status(agon(rig, "t1", "ask", "Is the printer on?"), 0);
    assert_string_equal(json_at(jury(rig, "claim", "1"), "claimed"), "true");
    assert_status(agon(rig, "admin", "jury", "answer", "1", "--stock", "2"), 2);
    jury(rig, "answer", "1", "--stock", "1", "--room", "Lab", "By the door.");
    assert_contains(agon(rig, "t2", "messages").out, "Certainly. By the door.");
    assert_string_equal(agon(rig, "t3", "messages").out, "");
    assert_string_equal(json_at(jury(rig, "questions"), "questions"), "[]");

    jury(rig, "hold-judging", "A");
    jury(rig, "dismiss", json_at(jury(rig, "status"), "alerts.0.key"));
    assert_string_equal(json_at(jury(rig, "status"), "alerts"), "[]");
    jury(rig, "resume-judging", "A");
    jury(rig, "hold-judging", "A");
    assert_string_equal(json_at(jury(rig, "status"), "alerts.0.problem"), "A");
    assert_status(agon(rig, "t1", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    assert_string_equal(json_at(jury(rig, "status"), "queue.waiting"), "1");
}

static bool is_offline(const Wire__Update *update, const char *login)
{
    for (size_t i = 0; i < update->n_accounts; i++)
        if (g_str_equal(update->accounts[i]->login, login))
            return update->accounts[i]->presence == WIRE__PRESENCE__OFFLINE;
    return false;
}

static void a_claim_outlasts_its_command_and_a_reload_forgets_no_absence(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name,role\nt1,Ants,\njudge1,J,judge\n");
    rig_serve(rig);
    jury(rig, "start");
    assert_status(agon(rig, "t1", "ask", "Is the printer on?"), 0);
    assert_status(agon(rig, "judge1", "jury", "claim", "1"), 0);
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, is_offline(seen, "judge1") && is_offline(seen, "t1"));
    const char *since = json_at(jury(rig, "teams"), "teams.0.since_ms");

    jury(rig, "reload");

    assert_string_equal(json_at(jury(rig, "teams"), "teams.0.since_ms"), since);
    assert_string_equal(json_at(jury(rig, "questions"), "questions.0.claimed_by"), "judge1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_preview_tells_the_effect_and_changes_nothing),
        rig_test(a_claim_outlasts_its_command_and_a_reload_forgets_no_absence),
        rig_test(a_run_is_reported_saved_whole_and_run_again),
        rig_test(a_rejudge_spares_accepted_runs_and_is_undone),
        rig_test(a_run_sent_for_a_new_team_is_reviewed_and_earns_a_balloon),
        rig_test(an_answer_goes_to_a_room_and_an_alert_is_dismissed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
