#include "shared/package/labels.h"
#include "tests/support/packaging.h"

#define PACKAGE                                                                         \
    "statement/problem.en.md", "Add.", "data/secret/1.in", "", "data/secret/1.ans", "", \
        "problem.yaml", "problem_format_version: 2025-09"

static VerdictSet expected_of(const Problem *problem, guint index)
{
    return ((const Solution *)problem->solutions->pdata[index])->expected;
}

static void labels_are_understood_in_every_systems_spelling(void **state)
{
    assert_int_equal(label_verdicts("time-limit-exceeded-or-accepted", LABELS_STRICT),
                     VERDICTS_SLOW | VERDICTS_ACCEPTED);
    assert_int_equal(label_verdicts("RUN-ERROR , TIMELIMIT", LABELS_STRICT),
                     VERDICTS_CRASHED | VERDICTS_SLOW);
    assert_int_equal(label_verdicts("runtime_error", LABELS_STRICT), VERDICTS_CRASHED);
    assert_int_equal(label_verdicts("do-not-run", LABELS_STRICT), 0);
    assert_int_equal(label_verdicts("correct, odd", LABELS_STRICT), 0);
}

static void a_tag_in_the_source_wins_over_the_folder(void **state)
{
    g_autoptr(Problem) problem =
        load_package(folder_with(PACKAGE, "submissions/accepted/a.c",
                                 "/* @EXPECTED_RESULTS@: CORRECT, TIMELIMIT */",
                                 "submissions/loose.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER\r\n"),
                     NULL);
    assert_int_equal(expected_of(problem, 0), VERDICTS_ACCEPTED | VERDICTS_SLOW);
    assert_int_equal(expected_of(problem, 1), VERDICTS_WRONG);
}

static void submissions_yaml_redefines_folders_and_adds_to_them(void **state)
{
    g_autoptr(Problem) problem = load_package(
        folder_with(PACKAGE, "submissions/mixed/a.py", "", "submissions/mixed/b.py", "",
                    "submissions/time_limit_exceeded/c.py", "", "submissions/submissions.yaml",
                    ("time_limit_exceeded: {permitted: [AC, WA, TLE]}\n"
                     "mixed: {permitted: [AC, WA]}\n"
                     "'*/{b,x}.*': {language: pypy3, secret: {required: [WA]}}\n")),
        NULL);
    assert_int_equal(expected_of(problem, 0), VERDICTS_ACCEPTED | VERDICTS_WRONG);
    assert_int_equal(expected_of(problem, 1), VERDICTS_WRONG);
    assert_int_equal(expected_of(problem, 2), VERDICTS_WRONG | VERDICTS_SLOW);
    assert_string_equal(((const Solution *)problem->solutions->pdata[1])->program->language,
                        "pypy3");
}

static void mistakes_in_submissions_yaml_are_named(void **state)
{
    const char *found =
        package_refusal(folder_with(PACKAGE, "submissions/submissions.yaml",
                                    "a: {permited: [AC]}\nb: {required: [OK]}\n'{c': {}"));
    assert_contains(found, "did you mean permitted");
    assert_contains(found, "submissions.yaml:2: required has \"OK\"");
    assert_contains(found, "submissions.yaml:3: the braces");
}

#define SOLUTIONS                                                                      \
    "submissions/accepted/a.c", "", "submissions/accepted/b.c", "",                    \
        "submissions/wrong_answer/c.c", "", "submissions/time_limit_exceeded/d.c", "", \
        "submissions/submissions.yaml",                                                \
        "accepted/b.c: {use_for_time_limit: false}\n'*/d.c': {sample: {permitted: [AC]}}"

static void each_version_of_the_format_has_its_own_rule_for_the_time_limit(void **state)
{
    g_autoptr(Problem) current = load_package(folder_with(PACKAGE, SOLUTIONS), NULL);
    assert_int_equal(current->pending->timed->len, 3);
    assert_int_equal(timing_rule_limit_ms(current->pending->timing, 0), 1000);
    assert_int_equal(timing_rule_limit_ms(current->pending->timing, 500), 1000);
    assert_int_equal(timing_rule_limit_ms(current->pending->timing, 501), 2000);

    g_autoptr(Problem) legacy =
        load_package(folder_with(PACKAGE, SOLUTIONS, "problem.yaml", ""), NULL);
    assert_int_equal(legacy->pending->timed->len, 2);
    assert_int_equal(timing_rule_limit_ms(legacy->pending->timing, 500), 3000);

    g_autoptr(Problem) own = load_package(
        folder_with(PACKAGE, SOLUTIONS, "problem.yaml",
                    "limits: {time_multipliers: {ac_to_time_limit: 1.5}, time_resolution: 0.1}"),
        NULL);
    assert_int_equal(timing_rule_limit_ms(own->pending->timing, 500), 800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_understood_in_every_systems_spelling),
        cmocka_unit_test(a_tag_in_the_source_wins_over_the_folder),
        cmocka_unit_test(submissions_yaml_redefines_folders_and_adds_to_them),
        cmocka_unit_test(mistakes_in_submissions_yaml_are_named),
        cmocka_unit_test(each_version_of_the_format_has_its_own_rule_for_the_time_limit),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
