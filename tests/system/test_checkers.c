/* The built-in checker and the three protocols. The solution echoes its test. */
#include "console/client/actions.h"
#include "tests/support/judging_rig.h"

#include <string.h>

#define LIMITS "limits: {time_limit: 10}\n"
#define TEST(name, input, answer) "tests/" name ".in", input, "tests/" name ".ans", answer
#define ECHO "import sys\nsys.stdout.write(sys.stdin.read())\n"

/* Checkers that run the answer file as a script when the output echoes the input. On other outputs
 * they are sound, and so pass the proof. */
#define OBEDIENT_ICPC "#!/bin/sh\n[ \"$(cat)\" = \"$(cat $1)\" ] || exit 43\n. $2\n"
#define OBEDIENT_TESTLIB "#!/bin/sh\ncmp -s $2 $3 && exit 0\ncmp -s $2 $1 || exit 1\n. $3\n"
#define OBEDIENT_BOCA "#!/bin/sh\ncmp -s $1 $2 && exit 4\ncmp -s $1 $3 || exit 6\n. $2\n"
#define ICPC(yaml) \
    "problem.yaml", LIMITS "checker_protocol: icpc\n" yaml, "checker.sh", OBEDIENT_ICPC
#define TESTLIB(yaml) \
    "problem.yaml", LIMITS "checker_protocol: testlib\n" yaml, "checker.sh", OBEDIENT_TESTLIB

static void the_built_in_checker_takes_only_finite_decimals_and_no_extra_token(void **state)
{
    problem_has(*state, "problem.yaml", LIMITS "points: 70\nvalidator_flags: float_tolerance 1e-6",
                TEST("1", "nan", "1.0"), TEST("2", "2.5xyz", "2.5"), TEST("3", "1 2 3", "1 2"),
                TEST("4", "1 2 \n\n", "1 2"), TEST("5", "1\n2\n", "1\r\n2\r\n"),
                TEST("6", "1.0000001", "1"), TEST("7", "7", "\ufeff7"));
    Ran ran = judge_python(*state, ECHO);
    assert_string_equal(verdicts_of(ran), "WA WA WA AC AC AC AC");
    assert_json(ran, "tests.0.message", "line 1: expected \"1.0\", found \"nan\"");
    assert_json(ran, "score", "40");
}

static void the_jury_gets_the_lines_around_a_far_difference(void **state)
{
    g_autofree char *lines = g_strnfill(9000, '\n');
    g_autofree char *input = g_strconcat(lines, "found", NULL);
    g_autofree char *answer = g_strconcat(lines, "expected", NULL);
    problem_has(*state, "problem.yaml", LIMITS, TEST("1", input, answer));
    submit_files(*state, rig_source(*state, "b.py", ECHO));

    Client *jury = rig_connect(*state, "admin");
    g_autoptr(Wire__Reply) reply =
        link_call(jury->link, action_get_run(jury->arena, 1, ANSWER_AT_ONCE), NULL);

    g_autoptr(GBytes) packed = wire_pack(reply);
    for (const char *const *part = (const char *const[]){"\nfound", "\nexpected", NULL}; *part;
         part++)
        assert_non_null(
            memmem(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), *part, strlen(*part)));
}

static void an_answer_in_utf16_is_named_before_anything_runs(void **state)
{
    problem_has(*state, "problem.yaml", LIMITS, TEST("1", "3", "\377\3763"));
    Ran ran = judge_python(*state, ECHO);
    assert_status(ran, 2);
    assert_contains(ran.err, "1.ans: this file is in UTF-16");
}

static void wrong_line_breaks_can_be_a_presentation_error(void **state)
{
    problem_has(*state, "problem.yaml",
                LIMITS "points: 3\nvalidator_flags: line_sensitive presentation_error",
                TEST("1", "1  2 \n3", "1 2\n3\n"), TEST("2", "1 2 3\n", "1 2\n3\n"),
                TEST("3", "1 2 4\n", "1 2\n3\n"));
    assert_string_equal(verdicts_of(judge_python(*state, ECHO)), "AC PE WA");
}

static void an_icpc_validator_gives_points_or_a_share(void **state)
{
    problem_has(
        *state, ICPC("points: 40"), TEST("sample", "", "echo 99 > $3/score.txt; exit 42"),
        TEST("1", "x", "exit 42"), TEST("2", "", "echo 2.5 > $3/score.txt; exit 42"),
        TEST("3", "", "echo 0.5 > $3/score_multiplier.txt; exit 42"),
        TEST("4", "", "echo 9 > $3/score.txt; echo Too few. > $3/judgemessage.txt; exit 43"));
    Ran ran = judge_python(*state, ECHO);
    assert_string_equal(verdicts_of(ran), "AC AC AC AC WA");
    assert_json(ran, "score", "17.5");
    assert_json(ran, "tests.4.message", "Too few.");
}

static void assert_judge_error(Rig *rig, const char *script, const char *message)
{
    problem_has(rig, TEST("1", "", script));
    Ran ran = judge_python(rig, ECHO);
    assert_status(ran, 3);
    assert_json(ran, "verdict", "JE");
    assert_contains(json_at(ran.json, "error"), message);
    assert_in_range(strlen(json_at(ran.json, "error")), 1, 1200);
}

static void a_checker_that_breaks_its_protocol_is_a_judge_error(void **state)
{
    static const char *const cases[][2] = {
        {"exit 0", "the checker exited with status 0"},
        {"kill -SEGV $$", "signal 11"},
        {"while :; do :; done", "went past the time limit of 0.2 s"},
        {"yes | head -c 999999; exit 1", "[cut here"},
        {"echo nan > $3/score.txt; exit 42", "no number in score.txt"},
        {"echo 2 > $3/score_multiplier.txt; exit 42", "from 0 to 1"},
        {"echo 11 > $3/score.txt; exit 42", "gave 11 points for a test that is worth 10"},
    };
    problem_has(
        *state, ICPC(""), "problem.yaml",
        "checker_protocol: icpc\npoints: 10\nlimits: {time_limit: 10, validation_time: 0.2}");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_judge_error(*state, cases[i][0], cases[i][1]);
}

static void a_failing_checker_costs_a_team_nothing_and_tells_only_the_jury(void **state)
{
    Rig *rig = *state;
    problem_has(rig, ICPC(""), TEST("1", "", "echo classified; exit 1"));
    rig_start_contest(rig);

    agon(rig, "team01", "submit", "--problem", "B", rig_source(rig, "b.py", ECHO));

    await_json(rig, "admin", "runs.0.verdict", "JE", "runs");
    assert_json(agon(rig, "team01", "standings", "--json"), "rows.0.penalty", "0");
    assert_lacks(agon(rig, "team01", "runs", "--json").out, "classified");
}

static void a_testlib_checker_gets_three_files_and_answers_by_its_status(void **state)
{
    problem_has(*state, TESTLIB("points: 70"), TEST("1", "x", "cmp $1 $2"),
                TEST("2", "", "echo wrong answer 1st differ >&2; exit 1"), TEST("3", "", "exit 2"),
                TEST("4", "", "exit 4"), TEST("5", "", "exit 8"),
                TEST("6", "", "echo note >&2; echo points 2.25 close >&2; exit 7"),
                TEST("7", "", "echo points 10 >&2; exit 7"));
    Ran ran = judge_python(*state, ECHO);
    assert_string_equal(verdicts_of(ran), "AC WA PE PE PE WA AC");
    assert_json(ran, "tests.1.message", "wrong answer 1st differ");
    assert_json(ran, "score", "22.25");
}

static void testlibs_partial_result_is_points_whatever_its_status_resembles(void **state)
{
#define PARTIAL(number, status) "echo 'partially correct (" #number ") x' >&2; exit " #status
    problem_has(*state, TESTLIB("points: 60\nchecker_full_points: 100"),
                TEST("1", "", PARTIAL(0, 0)), TEST("2", "", PARTIAL(3, 3)),
                TEST("3", "", PARTIAL(7, 7)), TEST("4", "", PARTIAL(100, 100)),
                TEST("5", "", PARTIAL(40, 90)), TEST("6", "", PARTIAL(99, 1)));
    Ran ran = judge_python(*state, ECHO);
    assert_string_equal(verdicts_of(ran), "WA WA WA AC WA WA");
    assert_json(ran, "score", "15");
}

static void a_subtask_is_worth_its_worst_share_in_a_contest(void **state)
{
    Rig *rig = *state;
    problem_has(rig,
                TESTLIB("checker_full_points: 100\nsubtasks: [{points: 40, tests: 1-3}, {points: "
                        "60, tests: 3}]"),
                TEST("1", "", "echo points 50 >&2; exit 7"),
                TEST("2", "", "echo points 25 >&2; exit 7"),
                TEST("3", "", "echo points 100 >&2; exit 7"));
    Ran ran = submit_files(rig, rig_source(rig, "b.py", ECHO));
    assert_json(ran, "runs.0.verdict", "WA");
    assert_json(ran, "runs.0.score", "70");
}

static void testlibs_failures_are_judge_errors(void **state)
{
    problem_has(*state, TESTLIB(""));
    assert_judge_error(*state, "echo FAIL better than the jury >&2; exit 3", "FAIL better");
    assert_judge_error(*state, "echo 'partially correct (0) x' >&2; exit 0",
                       "the problem has none");
    assert_judge_error(*state, "echo points 3 >&2; exit 7", "the problem has none");
}

static void a_testlib_interactor_hands_its_output_to_the_next_pass_and_to_the_checker(void **state)
{
    problem_has(*state, "checker.sh", "#!/bin/sh\n. $3\n", "problem.yaml",
                "checker_protocol: testlib\npoints: 2\nlimits: {time_limit: 10, passes: 2}",
                "interactor.sh", "#!/bin/sh\ncat $1; read reply; echo $reply > $2\n",
                TEST("1", "3\n", "grep -x 12 $2"), TEST("2", "4\n", "grep -x 12 $2"));
    assert_string_equal(verdicts_of(judge_python(*state, "print(2 * int(input()))")), "AC WA");
}

static void a_boca_script_gets_the_output_first_and_says_its_last_line(void **state)
{
    problem_has(*state, "problem.yaml", LIMITS "checker_protocol: boca\npoints: 3", "compare",
                OBEDIENT_BOCA, TEST("1", "x", "cmp $1 $3 && exit 4"), TEST("2", "", "exit 5"),
                TEST("3", "", "seq 9999; echo Differences; exit 6"));
    Ran ran = judge_python(*state, ECHO);
    assert_string_equal(verdicts_of(ran), "AC PE WA");
    assert_json(ran, "tests.2.message", "Differences");
}

static void points_above_a_tests_worth_do_not_make_up_for_another_test(void **state)
{
    problem_has(*state, TESTLIB("points: 100"), TEST("2", "", "exit 1"));
    assert_judge_error(*state, "echo points 99 >&2; exit 7", "checker_full_points");
    problem_has(*state, ICPC("points: 100"), TEST("2", "", "exit 43"));
    assert_judge_error(*state, "echo 99 > $3/score.txt; exit 42", "that is worth 50");
}

static void a_legacy_validator_may_give_more_than_accept_score(void **state)
{
    problem_has(*state, "problem.yaml", (LIMITS "type: scoring\nvalidation: custom score"),
                "output_validators/v/run", OBEDIENT_ICPC, "data/secret/1.in", "",
                "data/secret/1.ans", "echo 7 > $3/score.txt; exit 42");
    assert_json(submit_files(*state, rig_source(*state, "b.py", ECHO)), "runs.0.score", "7");
}

static void a_checker_or_an_interactor_beside_icpc_data_is_used(void **state)
{
    problem_has(*state, TESTLIB(""), "data/secret/1.in", "x", "data/secret/1.ans", "exit 0");
    assert_json(judge_python(*state, ECHO), "verdict", "AC");
    problem_has(*state, "interactor.sh", "#!/bin/sh\necho refused >&2; exit 1\n");
    assert_json(judge_python(*state, ECHO), "tests.0.message", "refused");
}

static void leaving_a_testlib_interactor_too_early_is_a_wrong_answer(void **state)
{
    problem_has(*state, "problem.yaml", LIMITS "checker_protocol: testlib\npoints: 2",
                "interactor.sh", "#!/bin/sh\nread reply || exit $(cat $1)\n", TEST("1", "2", ""),
                TEST("2", "8", ""));
    assert_string_equal(verdicts_of(judge_python(*state, "pass")), "WA WA");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_built_in_checker_takes_only_finite_decimals_and_no_extra_token),
        rig_test(the_jury_gets_the_lines_around_a_far_difference),
        rig_test(an_answer_in_utf16_is_named_before_anything_runs),
        rig_test(wrong_line_breaks_can_be_a_presentation_error),
        rig_test(an_icpc_validator_gives_points_or_a_share),
        rig_test(a_checker_that_breaks_its_protocol_is_a_judge_error),
        rig_test(a_failing_checker_costs_a_team_nothing_and_tells_only_the_jury),
        rig_test(a_testlib_checker_gets_three_files_and_answers_by_its_status),
        rig_test(testlibs_partial_result_is_points_whatever_its_status_resembles),
        rig_test(a_subtask_is_worth_its_worst_share_in_a_contest),
        rig_test(testlibs_failures_are_judge_errors),
        rig_test(a_testlib_interactor_hands_its_output_to_the_next_pass_and_to_the_checker),
        rig_test(a_boca_script_gets_the_output_first_and_says_its_last_line),
        rig_test(points_above_a_tests_worth_do_not_make_up_for_another_test),
        rig_test(a_legacy_validator_may_give_more_than_accept_score),
        rig_test(a_checker_or_an_interactor_beside_icpc_data_is_used),
        rig_test(leaving_a_testlib_interactor_too_early_is_a_wrong_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
