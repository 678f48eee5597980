/* The hall: balloons, printouts, calls for help, accounts and seats. */
#include "broker/store/store.h"
#include "console/jury/actions.h"
#include "tests/support/calls.h"

#define ROSTER                                                                        \
    "login,name,role,room,seat,password\nteam01,One,,Lab,1,old\nteam02,Two,,Lab,2,\n" \
    "team03,Three,,Hall,1,\nanna,A,volunteer,,,\nboris,B,volunteer,,,\njudge1,J,judge,,,\n"

static Wire__Request *handling(Client *client, uint32_t task, Wire__TaskState state)
{
    Wire__Request *request = REQUEST(client, HANDLE_TASK);
    request->handle_task->task = task;
    request->handle_task->state = state;
    return request;
}

static void a_balloon_follows_the_public_standings_and_goes_to_one_volunteer(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT "\n"), "AC");
    Client *anna = rig_connect(rig, "anna");
    Client *boris = rig_connect(rig, "boris");
    const Wire__Update *floor = call_look(anna);
    assert_int_equal(floor->n_tasks, 1);
    assert_string_equal(floor->tasks[0]->seat, "2");
    assert_true(floor->tasks[0]->is_first);

    call(anna, handling(anna, 1, WIRE__TASK_STATE__TAKEN));
    assert_contains(call_refusal(boris, handling(boris, 1, WIRE__TASK_STATE__TAKEN)), "anna");

    assert_status(agon(rig, "admin", "jury", "withdraw", "A", "--reason=Broken"), 0);
    assert_int_equal(call_look(anna)->tasks[0]->state, WIRE__TASK_STATE__VOID);
    assert_status(agon(rig, "admin", "jury", "undo", "2", "--reason=Sound"), 0);
    assert_int_equal(call_look(anna)->tasks[0]->state, WIRE__TASK_STATE__WAITING);
    call(boris, handling(boris, 1, WIRE__TASK_STATE__DONE));
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    assert_int_equal(call_look(anna)->n_tasks, 1);
    assert_int_equal(call_look(anna)->tasks[0]->state, WIRE__TASK_STATE__DONE);
}

static Wire__Request *printing(Client *team, const char *name, const char *text)
{
    Wire__Request *request = REQUEST(team, PRINT);
    request->print = call_source(team, name, text);
    return request;
}

static const char *read_if_there(const char *path)
{
    g_autofree char *text = NULL;
    return g_intern_string(g_file_get_contents(path, &text, NULL, NULL) ? text : "");
}

static void a_printout_reaches_the_command_as_text_and_can_be_printed_again(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_write(rig, "contest.yaml", "name: Cup\nprint_command: dd of=tray/{room} status=none\n");
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    Client *anna = rig_connect(rig, "anna");

    call(team, printing(team, "$(touch planted).c", "%!PS\n\x1b[2J"));
    await_look(anna, *seen->tasks[0]->fault);
    assert_contains(call_look(anna)->tasks[0]->fault, "tray/Lab");

    const char *tray = rig_write(rig, "tray/Lab", "");
    Wire__Request *again = handling(anna, 1, WIRE__TASK_STATE__WAITING);
    again->handle_task->prints_again = true;
    call(anna, again);
    await_look(anna, !*seen->tasks[0]->fault && *read_if_there(tray));
    assert_string_equal(read_if_there(tray),
                        "Printout 1 for room Lab, seat 1: One (team01), $(touch planted).c\n\n"
                        "%!PS\n\\x1b[2J");
    g_autofree char *endless = g_strnfill(1001, '\n');
    assert_contains(call_refusal(team, printing(team, "a.txt", endless)), "1000 lines");
}

static void a_team_has_one_call_for_help_at_a_time(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    Client *anna = rig_connect(rig, "anna");
    call(team, action_call_for_help(team->arena, ""));

    assert_contains(call_refusal(team, action_call_for_help(team->arena, "")), "already");
    call(anna, handling(anna, 1, WIRE__TASK_STATE__DONE));
    call(team, action_call_for_help(team->arena, "Paper"));
    assert_contains(call_refusal(team, printing(team, "a.c", "x")), "no printer");
}

static int status_with(Rig *rig, const char *login, const char *password)
{
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, login), "AGON_PASSWORD", password, true);
    return rig_agon_in(rig, environment, (const char *[]){"runs", NULL}).status;
}

static void an_added_team_and_a_reset_password_last_through_a_reload(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_start_contest(rig);
    Client *admin = rig_connect(rig, "admin");
    Client *old_machine = rig_connect(rig, "team01");
    Wire__Request *add = REQUEST(admin, ADD_ACCOUNT);
    add->id = 7;
    add->add_account->login = arena_text(admin->arena, "Late");
    Wire__Request *reset = REQUEST(admin, RESET_PASSWORD);
    reset->reset_password->name = arena_text(admin->arena, "team01");

    const char *added = call(admin, add)->credentials->password;
    const char *renewed = call(admin, reset)->credentials->password;

    assert_string_equal(call(admin, add)->credentials->password, added);
    assert_contains(call_refusal(old_machine, REQUEST(old_machine, GET_SHELF)), "wrong");
    assert_string_equal(rig_judge(rig, "Late", SUM_RIGHT), "AC");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_int_equal(status_with(rig, "Late", added), 0);
    assert_int_equal(status_with(rig, "team01", renewed), 0);
    assert_int_equal(status_with(rig, "team01", "old"), 1);
    assert_string_equal(json_at(agon(rig, "team02", "standings", "--json").json, "rows.0.team"),
                        "Late");
    add->id = 8;
    assert_contains(call_refusal(admin, add), "belongs to");
}

static void a_disabled_account_is_shut_out_at_once_and_told_why(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");

    assert_contains(agon(rig, "judge1", "jury", "disable", "team01", "--reason=Left").err, "admin");
    assert_status(agon(rig, "admin", "jury", "disable", "team01", "--reason=Left"), 0);

    assert_contains(call_refusal(team, REQUEST(team, GET_SHELF)), "disabled");
    rig_stop(rig_broker(rig), SIGTERM);
    rig_serve(rig);
    assert_contains(agon(rig, "team01", "runs").err, "disabled");
    assert_status(agon(rig, "admin", "jury", "enable", "team01"), 0);
    assert_status(agon(rig, "team01", "runs"), 0);
    assert_contains(agon(rig, "admin", "jury", "disable", "admin", "--reason=Oops").err,
                    "your own");
}

/* As if the team had first come from another machine. */
static void seat_elsewhere(Rig *rig, const char *login)
{
    rig_serve(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    Store *store = store_open(scratch_path(rig_folder(rig), "state/contest.db"), STORE_WRITE, NULL);
    store_write(store,
                "INSERT INTO addresses (login, address, first_unix_ms) VALUES (?, '192.0.2.7', 1)",
                TEXT(login));
    assert_true(store_commit(store, NULL));
    store_free(store);
    rig_serve(rig);
}

static void a_second_address_is_flagged_until_the_alert_is_dismissed(void **state)
{
    Rig *rig = *state;
    seat_elsewhere(rig, "team01");
    Client *admin = rig_connect(rig, "admin");

    assert_status(agon(rig, "team01", "runs"), 0);

    const Wire__Alert *alert = find_alert(call_look(admin), WIRE__ALERT_KIND__SECOND_ADDRESS);
    assert_string_equal(alert->text, "team01 has logged in from 127.0.0.1, after 192.0.2.7.");
    Wire__Request *dismiss = REQUEST(admin, DISMISS_ALERT);
    dismiss->dismiss_alert->name = alert->key;
    call(admin, dismiss);
    assert_null(find_alert(call_look(admin), WIRE__ALERT_KIND__SECOND_ADDRESS));
}

static void a_bound_account_is_refused_elsewhere_until_it_is_unbound(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nbind_seats: true\n");
    seat_elsewhere(rig, "team01");

    assert_contains(agon(rig, "team01", "runs").err, "another machine");
    assert_status(agon(rig, "team02", "runs"), 0);

    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);
    assert_status(agon(rig, "team01", "runs"), 0);
    rig_stop(rig_broker(rig), SIGTERM);
    rig_serve(rig);
    assert_status(agon(rig, "team01", "runs"), 0);
}

static void an_announcement_reaches_only_its_room_or_its_team(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    Wire__Request *to_room =
        action_announce(admin->arena, NULL, NULL, "Open a window.", (Readers){.room = "LAB"});
    Wire__Request *to_team =
        action_announce(admin->arena, NULL, NULL, "Quiet, please.", (Readers){.team = "team02"});

    call(admin, to_room);
    call(admin, to_team);

    assert_int_equal(call_look(rig_connect(rig, "team01"))->n_clarifications, 1);
    assert_int_equal(call_look(rig_connect(rig, "team02"))->n_clarifications, 2);
    assert_int_equal(call_look(rig_connect(rig, "team03"))->n_clarifications, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_balloon_follows_the_public_standings_and_goes_to_one_volunteer),
        rig_test(a_printout_reaches_the_command_as_text_and_can_be_printed_again),
        rig_test(a_team_has_one_call_for_help_at_a_time),
        rig_test(an_added_team_and_a_reset_password_last_through_a_reload),
        rig_test(a_disabled_account_is_shut_out_at_once_and_told_why),
        rig_test(a_second_address_is_flagged_until_the_alert_is_dismissed),
        rig_test(a_bound_account_is_refused_elsewhere_until_it_is_unbound),
        rig_test(an_announcement_reaches_only_its_room_or_its_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
