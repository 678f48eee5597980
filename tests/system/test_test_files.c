/* Tests as juries really have them: saved on Windows, or with answers that are large. */
#include "shared/base/files.h"
#include "tests/support/calls.h"
#include "tests/support/judging_rig.h"
#include "tests/support/shell.h"

#define LIMITS "limits: {time_limit: 10}\n"
#define EXACT "validator_flags: space_change_sensitive\n"
#define PRINTS_LENGTH "print(len(open(0, 'rb').read()))"

static void a_plain_packages_tests_lose_only_the_cr_of_crlf_and_only_in_text(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", LIMITS EXACT "points: 3\n", "tests/1.in", "ab\r\ncd\r\n",
                "tests/1.ans", "6\r\n", "tests/2.in", "a\rb\r\n", "tests/2.ans", "4\n",
                "tests/3.in", "\1\r\n", "tests/3.ans", "3\n");

    assert_string_equal(verdicts_of(judge_python(rig, PRINTS_LENGTH)), "AC AC AC");
    assert_string_equal(shell(problem_path(rig, "tests"), "cat 1.ans"), "6\r\n");
}

static void an_icpc_package_from_windows_has_scripts_and_files_that_work(void **state)
{
    problem_has(*state, "problem.yaml",
                "problem_format_version: 2025-09\r\nname: Length\r\nuuid: x\r\n" LIMITS,
                "data/secret/1.in", "a\r\n", "data/secret/1.ans", "2 3\r\n",
                "data/secret/1.files/more", "bc\r\n", "output_validator/run",
                "#!/bin/sh\r\nexec \"$(dirname \"$0\")/same.py\" \"$2\"\r\n",
                "output_validator/same.py",
                "#!/usr/bin/python3\r\nimport sys\r\nsys.exit(42 + (open(0, 'rb').read() != "
                "open(sys.argv[1], 'rb').read()))\r\n");
    assert_string_equal(
        verdicts_of(judge_python(
            *state, "print(len(open(0, 'rb').read()), len(open('more', 'rb').read()))")),
        "AC");
}

static void a_teams_outputs_from_windows_pass_and_are_stored_as_they_came(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", "type: output-only\n" EXACT, "tests/1.in", "?\n",
                "tests/1.ans", "a\nb\n");

    assert_json(submit_files(rig, rig_source(rig, "1.out", "a\r\nb\r\n")), "runs.0.verdict", "AC");

    assert_string_equal(shell(rig_folder(rig), "cat state/contest.db* | grep -ac \"$(printf "
                                               "'^b\\r$')\" | sed 's/^[1-9].*/kept/'"),
                        "kept\n");
}

static void a_try_reads_its_own_input_as_it_would_a_test(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    Ran ran = agon(rig, "team01", "try", rig_source(rig, "a.py", PRINTS_LENGTH), "--json",
                   "--input", rig_source(rig, "mine.txt", "ab\r\n"));
    assert_json(ran, "tests.0.output", "3\n");
}

#define PRINTS_10_MB "print('1234567 ' * 1300000)"

static void write_large_answer(Rig *rig, const char *settings)
{
    problem_has(rig, "problem.yaml", settings, "tests/1.in", "\n");
    shell(problem_path(rig, "tests"), "python3 -c \"" PRINTS_10_MB "\" >1.ans");
}

static void a_default_output_limit_grows_to_fit_the_answers(void **state)
{
    write_large_answer(*state, LIMITS);
    assert_string_equal(verdicts_of(judge_python(*state, PRINTS_10_MB)), "AC");
    assert_string_equal(verdicts_of(judge_python(*state, "print('1234567 ' * 3000000)")), "OLE");
}

static void a_stated_output_limit_that_is_too_small_is_an_error(void **state)
{
    Rig *rig = *state;
    write_large_answer(rig, "limits: {time_limit: 10, output: 8}\n");
    assert_contains(agon(rig, NULL, "check", rig_folder(rig)).err, "the output limit is 8 MiB");

    rig_write(rig, "problems.yaml", "- {id: under-test, output_limit: 16}\n");
    assert_status(agon(rig, NULL, "check", rig_folder(rig)), 0);
}

static void check_takes_a_single_package(void **state)
{
    Rig *rig = *state;
    const char *folder = scratch_path(scratch_folder(), "alone");
    assert_true(folder_copy(scratch_path(rig_folder(rig), "problems/sum"), folder, NULL));
    Ran sound = agon(rig, NULL, "check", folder);
    assert_contains(sound.out, "Sum of Two");
    assert_contains(sound.out, "No mistakes found.");

    unlink(scratch_path(folder, "tests/01.ans"));

    Ran broken = agon(rig, NULL, "check", folder);
    assert_status(broken, 2);
    assert_contains(broken.err, "01.in");
    assert_lacks(broken.err, "contest.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_plain_packages_tests_lose_only_the_cr_of_crlf_and_only_in_text),
        rig_test(an_icpc_package_from_windows_has_scripts_and_files_that_work),
        rig_test(a_teams_outputs_from_windows_pass_and_are_stored_as_they_came),
        rig_test(a_try_reads_its_own_input_as_it_would_a_test),
        rig_test(a_default_output_limit_grows_to_fit_the_answers),
        rig_test(a_stated_output_limit_that_is_too_small_is_an_error),
        rig_test(check_takes_a_single_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
