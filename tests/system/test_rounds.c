/* From a practice round to the main one, with `agon carry`. */
#include "shared/wire/message.h"
#include "tests/support/shell.h"

#include <signal.h>

#define ROSTER \
    "login,name,password\nteam01,One,\nteam02,Two,from-the-roster\nteam03,Three,from-it-too\n"

/* The rig serves one folder, so the rounds take turns at its place. Gives their parent. */
static const char *end_practice(Rig *rig)
{
    g_autofree char *parent = g_path_get_dirname(rig_folder(rig));
    const char *home = g_intern_string(parent);
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
    shell(home, "mv contest practice; agon init contest; cp practice/teams.csv contest");
    return home;
}

static const char *call_for_password(Client *admin, const Wire__Request *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Wire__Reply) reply = link_call(admin->link, request, &error);
    assert_no_error(error);
    return g_intern_string(reply->credentials->password);
}

static const char *reset_password(Client *admin, const char *login)
{
    Wire__Request *request = wire_request(admin->arena, WIRE__REQUEST__BODY_RESET_PASSWORD);
    request->reset_password->name = arena_text(admin->arena, login);
    return call_for_password(admin, request);
}

static const char *add_team(Client *admin, const char *login)
{
    Wire__Request *request = wire_request(admin->arena, WIRE__REQUEST__BODY_ADD_ACCOUNT);
    request->add_account->login = arena_text(admin->arena, login);
    request->add_account->name = arena_text(admin->arena, "Latecomers");
    return call_for_password(admin, request);
}

/* By the practice round's connect file. */
static bool is_admitted(const char *home, const char *login, const char *password)
{
    return shell_try(home,
                     "AGON_CONNECT=practice/state/connect AGON_LOGIN=%s AGON_PASSWORD=%s agon runs",
                     login, password)
               .status == 0;
}

static void added_accounts_and_reset_passwords_carry_over(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", ROSTER);
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    const char *stolen = rig_password(rig, "team01");
    const char *passwords[] = {reset_password(admin, "team01"), reset_password(admin, "team02"),
                               add_team(admin, "late")};
    const char *home = end_practice(rig);
    shell(home, "agon slips contest; agon carry practice contest; agon carry practice contest");
    rig_serve(rig);

    assert_true(is_admitted(home, "team01", passwords[0]));
    assert_true(is_admitted(home, "team02", passwords[1]));
    assert_true(is_admitted(home, "late", passwords[2]));
    assert_true(is_admitted(home, "team03", "from-it-too"));
    assert_false(is_admitted(home, "team01", stolen));
    assert_false(is_admitted(home, "team02", "from-the-roster"));
    assert_string_equal(
        shell(home, "agon slips contest >&2; grep -c Latecomers contest/state/slips.txt"), "1\n");
}

static void a_tester_follows_to_the_main_round_and_runs_do_not(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    const char *home = end_practice(rig);
    /* The same problem id, with other answers. */
    shell(home, "for answer in contest/problems/sum/tests/*.ans; do echo 7 >$answer; done;"
                " agon carry practice contest");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);

    await_json(rig, "admin", "testers.0.tester", "tester1", "jury", "testers");
    assert_string_equal(json_at(agon(rig, "admin", "runs", "--json").json, "runs"), "[]");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "WA");
    assert_string_equal(rig_judge(rig, "team02", "print(7)\n"), "AC");
}

static void a_revoked_tester_does_not_come_back(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *password = rig_password(rig, "tester1");
    const char *admins = rig_password(rig, "admin");
    assert_status(agon(rig, "admin", "jury", "disable", "tester1", "--reason", "stolen"), 0);
    assert_contains(shell_try(end_practice(rig), "agon carry practice contest").err,
                    "tester1 was disabled");
    rig_serve(rig);
    assert_string_not_equal(rig_password(rig, "tester1"), password);
    assert_string_equal(rig_password(rig, "admin"), admins);
    assert_status(agon(rig, "tester1", "doctor", "lab"), 0);
}

static void nobody_is_left_behind_unless_the_organiser_says_so(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *password = rig_password(rig, "team02");
    const char *home = end_practice(rig);
    rig_write(rig, "teams.csv", "login,name\nteam01,One\n");
    Ran ran = shell_try(home, "agon carry practice contest");
    assert_status(ran, 2);
    assert_contains(ran.err, "lacks 2 accounts (team02, team03)");

    shell(home, "agon carry practice contest --drop");
    rig_serve(rig);
    assert_true(is_admitted(home, "team01", rig_password(rig, "team01")));
    assert_false(is_admitted(home, "team02", password));
}

static void a_round_that_was_played_or_is_served_keeps_its_passwords(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    rig_judge(rig, "team01", SUM_RIGHT);
    const char *home = end_practice(rig);
    const char *secrets = shell(home, "cat practice/state/broker.key practice/state/passwords.csv");
    assert_contains(shell_try(home, "agon carry contest practice").err, "no passwords to carry");
    assert_contains(shell_try(home, "agon slips contest; agon carry contest practice").err,
                    "teams already have runs in practice");
    assert_contains(shell_try(home, "agon carry practice ./practice/").err, "one folder");
    assert_string_equal(shell(home, "cat practice/state/broker.key practice/state/passwords.csv"),
                        secrets);
    rig_serve(rig);
    assert_contains(shell_try(home, "agon carry practice contest").err, "stop it first");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(added_accounts_and_reset_passwords_carry_over),
        rig_test(a_tester_follows_to_the_main_round_and_runs_do_not),
        rig_test(a_revoked_tester_does_not_come_back),
        rig_test(nobody_is_left_behind_unless_the_organiser_says_so),
        rig_test(a_round_that_was_played_or_is_served_keeps_its_passwords),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
