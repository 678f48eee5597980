/* Commits that fail although the disk is sound. A trigger stands for the fault in our logic. */
#include "tests/support/calls.h"
#include "tests/support/ending.h"
#include "tests/support/standby_rig.h"

#include <stdio.h>
#include <string.h>

static void break_store(Rig *rig, const char *table, const char *condition)
{
    g_autofree char *sql = g_strdup_printf("CREATE TRIGGER fault BEFORE INSERT ON %s WHEN %s"
                                           " BEGIN SELECT RAISE(ABORT, 'a broken rule'); END",
                                           table, condition);
    g_free(store_rows(rig_folder(rig), sql));
}

static void restart(Rig *rig)
{
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
    rig_serve(rig);
}

static void mend_store_and_restart(Rig *rig)
{
    g_free(store_rows(rig_folder(rig), "DROP TRIGGER fault"));
    restart(rig);
}

static bool has_alert(const Wire__Update *seen, const char *text)
{
    for (size_t i = 0; i < seen->health->n_alerts; i++)
        if (strstr(seen->health->alerts[i]->text, text))
            return true;
    return false;
}

static void await_alert(Rig *rig, const char *text)
{
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, has_alert(seen, text));
}

static Ran submit(Rig *rig, const char *login)
{
    return agon(rig, login, "submit", rig_source(rig, "a.py", SUM_RIGHT));
}

static void a_verdict_that_cannot_be_stored_holds_up_no_other_run(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    break_store(rig, "judgings", "NEW.run = 1");

    assert_status(submit(rig, "team01"), 0);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    await_alert(rig, "The store refuses the verdict of run 1: a broken rule.");

    restart(rig);
    assert_string_equal(rig_judge(rig, "team03", SUM_RIGHT), "AC");
    await_alert(rig, "the verdict of run 1");

    mend_store_and_restart(rig);
    await_json(rig, "team01", "runs.0.verdict", "AC", "runs");
    assert_false(has_alert(call_look(rig_connect(rig, "admin")), "The store refuses"));
}

static void a_rejudge_that_cannot_be_stored_can_be_discarded(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_RIGHT);
    break_store(rig, "judgings", "NEW.rejudge NOTNULL");
    Client *admin = rig_connect(rig, "admin");

    call(admin, action_start_rejudge(admin->arena, "run:1", "Doubt"));

    await_alert(rig, "the verdict of run 1 in rejudge 1");
    call(admin, action_discard_rejudge(admin->arena, 1));
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
}

static void count_receipt(Wire__Reply *reply, const GError *error, void *count)
{
    assert_no_error(error);
    wire_free(reply);
    ++*(int *)count;
}

static void only_the_faulty_request_of_a_turn_is_refused(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    break_store(rig, "clarifications", "NEW.question NOTNULL");
    Client *team = rig_connect(rig, "team01");
    Wire__Request *question = action_ask(team->arena, "A", "Why?");

    /* They leave together, so they nearly always share a commit. */
    int receipt_count = 0;
    for (int i = 0; i < 5; i++)
        link_send(team->link, call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT),
                  count_receipt, &receipt_count);
    assert_contains(call_refusal(team, question), "not stored: the broker has a fault");

    assert_int_equal(call_look(team)->n_runs, 5);
    assert_int_equal(receipt_count, 5);
    await_alert(rig, "the request \"ask\" from team01");
}

static void a_balloon_that_cannot_be_stored_costs_no_verdict(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\nanna,Anna,volunteer\n");
    rig_start_contest(rig);
    break_store(rig, "tasks", "1");

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    restart(rig);

    await_alert(rig, "The store refuses balloons");
    assert_status(agon(rig, "admin", "jury", "pause"), 0);
}

static void an_address_that_cannot_be_stored_shuts_nobody_out(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    break_store(rig, "addresses", "1");

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    await_alert(rig, "the addresses of logins");
}

static void a_printout_that_cannot_be_noted_is_not_printed_for_ever(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nprint_command: dd of=tray status=none\n");
    rig_start_contest(rig);
    break_store(rig, "task_changes", "1");
    Client *team = rig_connect(rig, "team01");
    Wire__Request *print = REQUEST(team, PRINT);
    print->print = call_source(team, "a.py", SUM_RIGHT);

    call(team, print);

    await_alert(rig, "the notes of what was printed");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
}

static void a_full_judging_that_cannot_begin_waits_for_the_cure(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nscoring: olympiad\n");
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_RIGHT);
    break_store(rig, "rejudges", "1");

    rig_end_contest(rig);

    await_alert(rig, "the start of the full judging");
    mend_store_and_restart(rig);
    await_json(rig, "admin", "rejudges.0.state", "applied", "jury", "rejudges");
}

static void move_and_reload(Rig *rig, const char *from, const char *to)
{
    assert_int_equal(rename(scratch_path(rig_folder(rig), from), scratch_path(rig_folder(rig), to)),
                     0);
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
}

static void a_run_that_was_away_when_its_rejudge_was_applied_keeps_its_verdict(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/zero/problem.yaml", "name: Zero\nlimits: {time_limit: 1}\n");
    rig_write(rig, "problems/zero/statement.md", "Print 0.\n");
    rig_write(rig, "problems/zero/tests/1.in", "\n");
    rig_write(rig, "problems/zero/tests/1.ans", "0\n");
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
    assert_status(agon(rig, "admin", "submit", rig_source(rig, "b.py", "print(0)\n"), "--wait"), 0);
    assert_status(agon(rig, "admin", "jury", "hold-judging", "A"), 0);
    rig_launch(
        rig, "admin",
        (const char *[]){"jury", "rejudge", "problem:A,B", "--apply", "--reason=Doubt", NULL});
    await_json(rig, "admin", "rejudges.0.state", "trying", "jury", "rejudges");
    move_and_reload(rig, "problems/sum", "away");
    await_json(rig, "admin", "rejudges.0.state", "applied", "jury", "rejudges");

    move_and_reload(rig, "away", "problems/sum");
    assert_status(agon(rig, "admin", "jury", "resume-judging", "A"), 0);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    Client *admin = rig_connect(rig, "admin");
    assert_false(has_alert(call_look(admin), "The store refuses"));
    assert_int_equal(call_look(admin)->runs[0]->verdict, VERDICT_AC);
    await_json(rig, "admin", "rejudges.0.state", "applied", "jury", "rejudges");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_verdict_that_cannot_be_stored_holds_up_no_other_run),
        rig_test(a_rejudge_that_cannot_be_stored_can_be_discarded),
        rig_test(only_the_faulty_request_of_a_turn_is_refused),
        rig_test(a_balloon_that_cannot_be_stored_costs_no_verdict),
        rig_test(an_address_that_cannot_be_stored_shuts_nobody_out),
        rig_test(a_printout_that_cannot_be_noted_is_not_printed_for_ever),
        rig_test(a_full_judging_that_cannot_begin_waits_for_the_cure),
        rig_test(a_run_that_was_away_when_its_rejudge_was_applied_keeps_its_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
