/* The commands that need no contest to be served. */
#include "shared/base/files.h"
#include "tests/support/contest_rig.h"

#include <string.h>

static void every_command_has_help_with_an_example(void **state)
{
    Rig *rig = *state;
    g_autoptr(GRegex) row =
        g_regex_new("^  ([a-z]+)(?: ([a-z]+))?  +[A-Z]", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;
    for (g_regex_match(row, agon(rig, NULL, "--help").out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_auto(GStrv) words = g_match_info_fetch_all(match);
        Ran help = words[2] ? agon(rig, NULL, words[1], words[2], "--help")
                            : agon(rig, NULL, words[1], "--help");
        assert_status(help, 0);
        assert_contains(help.out, "Example:\n  ");
    }
    assert_true(count > 20);
}

static void misuse_exits_with_two_and_says_so_in_json(void **state)
{
    Rig *rig = *state;
    assert_status(agon(rig, NULL, "frobnicate"), 2);
    assert_status(agon(rig, NULL, "init", rig_folder(rig)), 2);

    Ran ran = agon(rig, NULL, "check", "--json");

    assert_status(ran, 2);
    assert_contains(json_at(ran.json, "error"), "check needs DIR");
    assert_contains(agon(rig, NULL, "runs").err, "connect file");
}

static void check_lists_the_contest_or_all_of_its_mistakes(void **state)
{
    Rig *rig = *state;
    Ran sound = agon(rig, NULL, "check", rig_folder(rig), "--json");
    assert_status(sound, 0);
    assert_string_equal(json_at(sound.json, "teams.2.login"), "team03");
    assert_string_equal(json_at(sound.json, "problems.0.label"), "A");
    assert_false(g_file_test(scratch_path(rig_folder(rig), "state"), G_FILE_TEST_EXISTS));

    rig_write(rig, "contest.yaml", "name: Test\nduration: soon\n");
    rig_write(rig, "teams.csv", "login,name\nx,One\nX,Two\n");
    Ran unsound = agon(rig, NULL, "check", rig_folder(rig));

    assert_status(unsound, 2);
    assert_contains(unsound.err, "contest.yaml:2:");
    assert_contains(unsound.err, "teams.csv:3:");
}

static void judge_reports_each_test_and_obeys_its_options(void **state)
{
    Rig *rig = *state;
    const char *problem = scratch_path(rig_folder(rig), "problems/sum");
    const char *hungry = rig_source(rig, "solution.txt", "x = b'1' * (100 << 20)\n" SUM_RIGHT);

    Ran right =
        agon(rig, NULL, "judge", problem, hungry, "--language=python3", "--slots=2", "--json");
    assert_status(right, 0);
    assert_string_equal(json_at(right.json, "tests.1.verdict"), "AC");
    assert_in_range(g_ascii_strtoll(json_at(right.json, "tests.0.memory_kib"), NULL, 10), 100 << 10,
                    150 << 10);

    Ran tight =
        agon(rig, NULL, "judge", problem, hungry, "--language=python3", "--memory-limit=64MiB");
    assert_status(tight, 1);
    assert_contains(tight.out, "MLE: Memory limit on test 1");
    Ran slow = agon(rig, NULL, "judge", problem, rig_source(rig, "a.py", "while 1: pass\n"),
                    "--time-limit=200ms");
    assert_contains(slow.out, "time limit of 0.2 s");
    assert_status(agon(rig, NULL, "judge", problem, hungry), 2);
}

static void verify_notices_a_solution_in_the_wrong_folder(void **state)
{
    Rig *rig = *state;
    assert_status(agon(rig, NULL, "verify", rig_folder(rig)), 0);

    rig_write(rig, "problems/sum/submissions/accepted/a_mistake.py", SUM_WRONG);
    Ran ran = agon(rig, NULL, "verify", rig_folder(rig), "--json");

    assert_status(ran, 1);
    assert_string_equal(json_at(ran.json, "problems.0.solutions.0.expected"), "[\"AC\"]");
    assert_string_equal(json_at(ran.json, "problems.0.solutions.0.verdict"), "WA");
    assert_string_equal(json_at(ran.json, "problems.0.solutions.0.matches"), "false");
    assert_string_equal(json_at(ran.json, "problems.0.solutions.1.matches"), "true");
}

static void the_demos_solutions_get_their_labels(void **state)
{
    assert_status(agon(*state, NULL, "verify", AGON_SOURCE_DIR "/contest_data/demo"), 0);
}

static bool some_process_mentions(const char *text)
{
    g_auto(GStrv) names = folder_list("/proc", NULL);
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *path = g_build_filename("/proc", names[i], "cmdline", NULL);
        g_autoptr(GBytes) line = file_read(path, MIB, NULL);
        if (line &&
            memmem(g_bytes_get_data(line, NULL), g_bytes_get_size(line), text, strlen(text)))
            return true;
    }
    return false;
}

static void the_demo_plays_without_a_terminal_and_leaves_nothing(void **state)
{
    Rig *rig = *state;
    const char *temporary = scratch_folder();
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, NULL), "TMPDIR", temporary, true);

    Ran ran = rig_agon_in(rig, environment, (const char *[]){"demo", NULL});

    assert_status(ran, 0);
    assert_contains(ran.out, "AC   Accepted");
    assert_contains(ran.out, "WA   Wrong answer on test");
    assert_lacks(ran.out, "Judge error");
    assert_contains(ran.out, "Final standings");
    g_auto(GStrv) left = folder_list(temporary, NULL);
    assert_null(left[0]);
    assert_false(some_process_mentions(temporary));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_command_has_help_with_an_example),
        rig_test(misuse_exits_with_two_and_says_so_in_json),
        rig_test(check_lists_the_contest_or_all_of_its_mistakes),
        rig_test(judge_reports_each_test_and_obeys_its_options),
        rig_test(verify_notices_a_solution_in_the_wrong_folder),
        rig_test(the_demos_solutions_get_their_labels),
        rig_test(the_demo_plays_without_a_terminal_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
