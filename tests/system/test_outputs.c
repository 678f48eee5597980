/* Where commands write, and what they say when they cannot. */
#include "tests/support/shell.h"

#include <signal.h>

#define CHECKSUMS "find -L . -type f ! -name 'contest.db-*' | sort | xargs cksum"

static void output_to_a_full_device_is_a_failure(void **state)
{
    static const char *const commands[] = {
        "--version",     "--help",
        "--manual",      "--complete ju",
        "export --help", "check --json $CUP",
        "check $CUP",    "standings --contest $CUP",
        "standings",     "standings --json",
        "problems",      "statement A",
        "jury status",   "jury teams",
        "judge --help",  "submit --wait $CUP/problems/sum/submissions/accepted/sum.c",
    };
    Rig *rig = *state;
    rig_start_contest(rig);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        Ran ran = shell_try(scratch_folder(),
                            "CUP=%s; AGON_CONNECT=$CUP/state/connect AGON_LOGIN=admin"
                            " AGON_PASSWORD=%s agon %s >/dev/full",
                            rig_folder(rig), rig_password(rig, "admin"), commands[i]);
        assert_status(ran, 3);
        assert_contains(ran.err, "the output could not be written");
    }
}

/* Beside cup/: a link to it, the targets of its own links, and a second contest. */
static const char *given_linked_contest(Rig *rig)
{
    rig_serve(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    const char *home = scratch_folder();
    shell(home,
          "cp -a %s cup; cp -a cup other; ln -s cup/problems door; mkdir kept;"
          " mv cup/teams.csv kept/list.csv; ln -s ../kept/list.csv cup/teams.csv;"
          " echo 1 >kept/notes.txt; ln -s ../../../kept/notes.txt cup/problems/sum/notes.txt;"
          " echo team,problem,contest_time_ms,verdict >runs.csv",
          rig_folder(rig));
    return home;
}

static void an_export_cannot_replace_a_file_of_a_contest(void **state)
{
    static const char *const paths[] = {
        "cup/contest.yaml",
        "cup/state/contest.db",
        "cup/state/passwords.csv",
        "cup/state/contest.db-journal",
        "cup/problems/sum/problem.yaml",
        "cup/problems/sum/new.csv",
        "cup/problems.json",
        "cup/Teams.TSV",
        "door/sum/problem.yaml",
        "door/../contest.yaml",
        "kept/list.csv",
        "kept/notes.txt",
        "other/teams.csv",
    };
    const char *home = given_linked_contest(*state);
    const char *before = shell(home, CHECKSUMS);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        Ran ran = shell_try(home, "agon export cup --format csv --output %s", paths[i]);
        assert_status(ran, 2);
        assert_contains(ran.err, "among the files of the contest");
    }
    assert_contains(shell_try(home, "agon export cup --history runs.csv --output ./runs.csv").err,
                    "is the history");
    assert_string_equal(shell(home, CHECKSUMS), before);

    shell(home, "for i in 1 2; do agon export cup --output cup/results.csv;"
                " agon export cup --output kept/results.csv; done");
}

static void nor_can_the_other_commands_that_write(void **state)
{
    static const char *const commands[] = {
        "serve cup --listen 127.0.0.1:0 --metrics cup/contest.yaml",
        "serve cup --listen 127.0.0.1:0 --metrics cup/state/broker.key",
        "serve cup --listen 127.0.0.1:0 --scoreboard door/www/",
        "serve cup --listen 127.0.0.1:0 --scoreboard new/../door/www",
        "slips cup --output door/sum/attachments",
        "kit cup --output cup/problems/kit",
    };
    const char *home = given_linked_contest(*state);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        Ran ran = shell_try(home, "timeout 30 agon %s", commands[i]);
        assert_status(ran, 2);
        assert_contains(ran.err, "among the files of the contest");
    }
    assert_string_equal(shell(home, "ls cup/problems"), "sum\n");

    shell(home, "agon slips cup --output cup/state/; agon slips cup --output cup");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(output_to_a_full_device_is_a_failure),
        rig_test(an_export_cannot_replace_a_file_of_a_contest),
        rig_test(nor_can_the_other_commands_that_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
