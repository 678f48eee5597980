/* The validators of ICPC packages: their scores, their folders and their own tests. */
#include "tests/support/packaging.h"

#include "tests/support/judging_rig.h"

#define NEW(yaml)                         \
    "problem.md", "Add.", "problem.yaml", \
        ("problem_format_version: 2025-09\nlimits: {time_limit: 10}\n" yaml)
/* On the output 1, it runs the answer file as a script. */
#define OBEDIENT "output_validator/run", "#!/bin/sh\n[ \"$(cat)\" = 1 ] || exit 43\n. \"$2\"\n"
#define TEST(name, answer) ("data/" name ".in"), "", ("data/" name ".ans"), (answer)
#define SCORE(points) ("echo " #points " > $3/score.txt; exit 42")
#define GROUP(name) ("data/secret/" name "/test_group.yaml")

static Ran judge_in(Rig *rig, const char *folder)
{
    return agon(rig, NULL, "judge", "--json", folder, rig_source(rig, "a.py", "print(1)"));
}

static void an_exact_share_of_the_points_is_not_too_much(void **state)
{
    const char *folder = folder_with(NEW("type: scoring"), OBEDIENT, TEST("sample/1", SCORE(x)));
    for (int i = 0; i < 6; i++) {
        g_autofree char *input = g_strdup_printf("data/secret/%d.in", i);
        g_autofree char *answer = g_strdup_printf("data/secret/%d.ans", i);
        add_files(folder, (const char *[]){input, "", answer, SCORE(16.6666666), NULL});
    }
    assert_json(judge_in(*state, folder), "score", "100");
}

static void a_score_that_the_format_forbids_is_a_judge_error(void **state)
{
    static const char *const cases[][3] = {
        {"max_score: 50", "echo 0.5 > $3/score_multiplier.txt; exit 42", "a pass-fail group"},
        {"max_score: 50", SCORE(50), "a pass-fail group"},
        {"{max_score: 0, score_aggregation: sum}", SCORE(5), "a test that is worth 0"},
        {"{max_score: 50, score_aggregation: min}", SCORE(50.001), "gave 50.001 points"},
        {"{max_score: 50, score_aggregation: sum}", SCORE(-1), "a negative number"},
        {"{max_score: 50, score_aggregation: sum}", SCORE(0x10), "no number"},
        {"{max_score: 50, score_aggregation: sum}", "echo 1 > $3/score.txt; exit 43",
         "rejected the output but left score.txt"},
        {"max_score: 50", ": > $3/nextpass.in; exit 42", "type: multi-pass"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Ran ran =
            judge_in(*state, folder_with(NEW("type: scoring"), OBEDIENT, GROUP("a"), cases[i][0],
                                         TEST("secret/a/1", cases[i][1]), GROUP("b"),
                                         "max_score: 50", TEST("secret/b/1", "exit 42")));
        assert_json(ran, "verdict", "JE");
        assert_contains(json_at(ran.json, "error"), cases[i][2]);
    }
}

static void a_validator_sees_the_submitted_files_but_takes_none_for_its_feedback(void **state)
{
    Rig *rig = *state;
    const char *folder = folder_with(
        NEW("type: [scoring, multi-pass]"), OBEDIENT, "include/default/words.txt", "",
        TEST("secret/1", "grep -q print a.py && test -f words.txt || exit 43\n"
                         "test -f $3/seen || { : > $3/seen; : > $3/nextpass.in; }; exit 42"));
    Ran ran = agon(rig, NULL, "judge", "--json", folder, rig_source(rig, "a.py", "print(1)"),
                   rig_source(rig, "score.txt", "7"), rig_source(rig, "feedback", ""));
    assert_json(ran, "verdict", "AC");
    assert_json(ran, "score", "100");
}

static void a_run_sees_the_submitted_files_but_not_the_graders_source(void **state)
{
    Rig *rig = *state;
    const char *folder = folder_with(NEW(""), TEST("secret/1", "1 1 0"), "include/c/grader.c",
                                     "void solve(void);\nint main(void) { solve(); }");
    const char *source = "#include <stdio.h>\n#define HAS(name) (fopen(name, \"r\") != NULL)\n"
                         "void solve(void) { printf(\"%d %d %d\", HAS(\"a.c\"), HAS(\"b.txt\"), "
                         "HAS(\"grader.c\")); }";
    Ran ran = agon(rig, NULL, "judge", "--json", folder, rig_source(rig, "a.c", source),
                   rig_source(rig, "b.txt", ""));
    assert_json(ran, "verdict", "AC");
}

static void an_empty_argument_reaches_the_program(void **state)
{
    Rig *rig = *state;
    const char *folder =
        folder_with(NEW(""), TEST("secret/1", "['', 'a']"), "data/secret/1.yaml", "args: ['', a]");
    assert_json(agon(rig, NULL, "judge", "--json", folder,
                     rig_source(rig, "a.py", "import sys; print(sys.argv[1:])")),
                "verdict", "AC");
}

#define AT_MOST                                                                                  \
    "input_validators/v.py", "import sys; sys.exit(42 if int(input()) <= int(sys.argv[1]) else " \
                             "43)"
#define CASE(name, input, output) \
    ("data/" name ".in"), (input), ("data/" name ".ans"), "1", ("data/" name ".out"), (output)

static const char *package_with_validator_tests(void)
{
    return folder_with(NEW("constants: {most: 10}"), AT_MOST, "data/test_group.yaml",
                       "input_validator_args: ['{{most}}']", CASE("secret/1", "1", "1"),
                       "data/invalid_input/1.in", "11", "data/invalid_inputs/2.in", "5",
                       "data/invalid_inputs/2.yaml", "input_validator_args: ['4']",
                       CASE("invalid_output/1", "1", "2"), CASE("valid_output/1", "1", "1.2"),
                       "data/valid_output/1.yaml",
                       "output_validator_args: [float_tolerance, '0.5']");
}

static void verify_runs_the_tests_of_the_validators(void **state)
{
    Ran ran = agon(*state, NULL, "verify", package_with_validator_tests());
    assert_status(ran, 0);
    assert_contains(ran.out, "Tests of the validators: 4 of 4 as labelled");
}

static void a_test_of_the_validators_that_is_not_as_labelled_fails_verify(void **state)
{
    static const char *const cases[][3] = {
        {"data/invalid_input/1.in", "10", "invalid_input/1: no input validator rejects it"},
        {"data/invalid_output/1.out", "1", "invalid_output/1: expected WA, but the output gets AC"},
        {"data/invalid_output/1.in", "11", "invalid_output/1: input_validators/v.py exited"},
        {"data/valid_output/1.out", "3", "valid_output/1: expected AC, but the output gets WA"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = package_with_validator_tests();
        scratch_file(folder, cases[i][0], cases[i][1]);
        Ran ran = agon(*state, NULL, "verify", folder);
        assert_status(ran, 1);
        assert_contains(ran.out, cases[i][2]);
        assert_contains(json_at(agon(*state, NULL, "verify", folder, "--json").json,
                                "problems.0.validator_tests"),
                        cases[i][2]);
    }
}

static void an_invalid_output_must_not_crash_the_checker(void **state)
{
    Ran ran =
        agon(*state, NULL, "verify",
             folder_with(NEW("type: scoring"), OBEDIENT, TEST("secret/1", "exit 42"),
                         TEST("invalid_output/1", "exit 43"), "data/invalid_output/1.out", "1",
                         TEST("invalid_output/2", "exit 1"), "data/invalid_output/2.out", "1"));
    assert_status(ran, 1);
    assert_contains(ran.out, "invalid_output/2: expected WA, but the output gets JE");
    assert_contains(ran.out, "1 of 2 as labelled");
}

static void an_invalid_input_is_skipped_if_a_validator_cannot_be_run(void **state)
{
    Ran ran = agon(*state, NULL, "verify",
                   folder_with(NEW(""), TEST("secret/1", "1"), "input_validators/v.ctd", "",
                               "data/invalid_input/1.in", ""));
    assert_status(ran, 0);
    assert_contains(ran.out, "Skipped invalid_input/1: not every input validator was run");
    ran = agon(*state, NULL, "verify",
               folder_with(NEW(""), TEST("secret/1", "1"), "data/invalid_input/1.in", ""));
    assert_status(ran, 0);
    assert_contains(ran.out, "the package has no input validator");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_exact_share_of_the_points_is_not_too_much),
        rig_test(a_score_that_the_format_forbids_is_a_judge_error),
        rig_test(a_validator_sees_the_submitted_files_but_takes_none_for_its_feedback),
        rig_test(a_run_sees_the_submitted_files_but_not_the_graders_source),
        rig_test(an_empty_argument_reaches_the_program),
        rig_test(verify_runs_the_tests_of_the_validators),
        rig_test(a_test_of_the_validators_that_is_not_as_labelled_fails_verify),
        rig_test(an_invalid_output_must_not_crash_the_checker),
        rig_test(an_invalid_input_is_skipped_if_a_validator_cannot_be_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
