/* What an organiser hands out: kits and password slips. */
#include "tests/support/shell.h"

static const char *make_kit(Rig *rig)
{
    const char *kit = scratch_folder();
    shell(kit,
          "umask 077; agon kit %s --output . --address \"$(sed -n 's/^addresses=//p' "
          "%s/state/connect)\"",
          rig_folder(rig), rig_folder(rig));
    return kit;
}

static const char *slips(Rig *rig, const char *ending)
{
    return shell(rig_folder(rig), "cat state/slips.%s", ending);
}

static void a_kit_holds_no_secret_and_no_problem(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/01.ans", "31415926535\n");
    rig_serve(rig);
    const char *kit = make_kit(rig);
    shell(rig_folder(rig), "{ tail -n +2 state/passwords.csv | cut -d, -f2; echo 31415926535;"
                           " cat state/broker.key; } >secrets; grep -qFf secrets state/broker.key");
    assert_status(shell_try(kit, "grep -rlFf %s/secrets .", rig_folder(rig)), 1);
    assert_string_equal(
        shell(kit, "find . -name '*.in' -o -name 'statement*' -o -name agon-broker"), "");
}

static void a_kit_is_plain_files_that_anyone_may_read(void **state)
{
    rig_serve(*state);
    assert_string_equal(shell(make_kit(*state), "find lab tester -type l -o ! -perm -o=r"), "");
}

static void a_moved_kit_uses_its_own_libraries_and_connect_file(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *kit = make_kit(rig);
    const char *outside =
        shell(kit, "mv lab 'a b'; ldd 'a b/bin/agon' | grep '=>' | grep -v '/a b/'");
    assert_contains(outside, "libc.so");
    assert_lacks(outside, "zmq");
    assert_lacks(outside, "krb5");
    assert_contains(shell(kit, "AGON_LOGIN=team01 AGON_PASSWORD=%s 'a b/bin/agon' submit --wait %s",
                          rig_password(rig, "team01"), rig_source(rig, "a.py", SUM_RIGHT)),
                    "Accepted");
}

static void a_kit_and_slips_made_before_serving_stay_good(void **state)
{
    Rig *rig = *state;
    const char *kit = scratch_folder();
    shell(kit, "agon kit %s --address 127.0.0.1:7450; agon slips %s", rig_folder(rig),
          rig_folder(rig));
    rig_serve(rig);
    assert_string_equal(shell(kit, "grep ^key= agon-kit/lab/bin/connect"),
                        shell(rig_folder(rig), "grep ^key= state/connect"));
    assert_contains(slips(rig, "txt"), rig_password(rig, "team02"));
}

static void a_kit_lists_the_packages_of_teams_languages_and_of_checkers(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nlanguages: [java, zig]\n");
    rig_write(rig, "languages.yaml", "zig: {extensions: [zig], run: zig run, packages: [zig]}\n");
    rig_write(rig, "problems/sum/checker.py", "raise SystemExit(43)");
    shell(rig_folder(rig), "echo 'checker_protocol: icpc' >>problems/sum/problem.yaml");
    const char *kit = scratch_folder();
    const char *told = shell(kit, "agon kit %s", rig_folder(rig));
    assert_contains(told, " python3 default-jdk-headless zig\n");
    assert_lacks(told, "g++");
    assert_contains(told, shell(kit, "cat agon-kit/tester/compilers.txt"));
}

static void a_kit_replaces_only_a_kit_and_keeps_gathered_packages(void **state)
{
    Rig *rig = *state;
    const char *work = scratch_folder();
    scratch_file(work, "mine/lab/bin/precious", "mine");
    assert_status(shell_try(work, "agon kit %s --output mine", rig_folder(rig)), 2);
    assert_string_equal(shell(work, "cat mine/lab/bin/precious"), "mine");
    shell(work,
          "agon kit %s; mkdir agon-kit/tester/debs; touch agon-kit/lab/lib/old; agon kit %s;"
          " test -d agon-kit/tester/debs; test ! -e agon-kit/lab/lib/old",
          rig_folder(rig), rig_folder(rig));
    assert_contains(shell_try(work, "agon kit %s --address 10.0.0.1", rig_folder(rig)).err,
                    "like 10.0.0.1:7450");
}

static void slips_go_by_room_and_seat_and_are_for_teams_alone(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv",
              "login,name,room,seat,role\na,A,,,\nb,B,Lab 10,1,\nc,C,Lab 2,10,\nd,D,lab "
              "2,9,\nj,J,,,judge\n");
    assert_status(agon(rig, NULL, "slips", rig_folder(rig)), 0);
    assert_string_equal(shell(rig_folder(rig), "sed -n 's/^Login *//p' state/slips.txt | xargs"),
                        "d c b a\n");
    assert_contains(slips(rig, "txt"), "\fMy Contest: Lab 10, seat 1\n");
    assert_lacks(slips(rig, "html"), rig_password(rig, "admin"));
    assert_string_equal(shell(rig_folder(rig), "stat -c %%a state/slips.*"), "600\n600\n");

    assert_status(agon(rig, NULL, "slips", rig_folder(rig), "--role", "judge"), 0);
    assert_contains(slips(rig, "html"), rig_password(rig, "j"));
    assert_lacks(slips(rig, "html"), rig_password(rig, "a"));
    assert_status(agon(rig, NULL, "slips", rig_folder(rig), "--login", "nobody"), 2);
}

static void a_name_stays_text_and_a_rosters_look_alikes_are_spelled_out(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name,password\na,=<script>&,x0<lOI-long-enough\nb,B,\n");
    assert_status(agon(rig, NULL, "slips", rig_folder(rig), "--login", "A"), 0);
    assert_contains(slips(rig, "html"), "<bdi>=&lt;script&gt;&amp;</bdi>");
    assert_contains(slips(rig, "html"), "<dd>x0&lt;lOI");
    assert_contains(slips(rig, "txt"), "character 2 is zero, 4 is a small L, 5 is a capital o");
    assert_status(agon(rig, NULL, "slips", rig_folder(rig), "--login", "b"), 0);
    assert_lacks(slips(rig, "txt"), "character");
}

static void a_late_team_gets_a_slip_once_the_broker_knows_it(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    rig_write(rig, "teams.csv", "login,name\nteam01,One\nlate,Late\n");
    Ran early = agon(rig, NULL, "slips", rig_folder(rig));
    assert_status(early, 1);
    assert_contains(early.err, "agon jury reload");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_status(agon(rig, NULL, "slips", rig_folder(rig)), 0);
    assert_contains(slips(rig, "txt"), rig_password(rig, "late"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_kit_holds_no_secret_and_no_problem),
        rig_test(a_kit_is_plain_files_that_anyone_may_read),
        rig_test(a_moved_kit_uses_its_own_libraries_and_connect_file),
        rig_test(a_kit_and_slips_made_before_serving_stay_good),
        rig_test(a_kit_lists_the_packages_of_teams_languages_and_of_checkers),
        rig_test(a_kit_replaces_only_a_kit_and_keeps_gathered_packages),
        rig_test(slips_go_by_room_and_seat_and_are_for_teams_alone),
        rig_test(a_name_stays_text_and_a_rosters_look_alikes_are_spelled_out),
        rig_test(a_late_team_gets_a_slip_once_the_broker_knows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
