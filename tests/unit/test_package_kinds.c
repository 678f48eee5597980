/* How plain folders and ICPC packages say their kind, checkers and scoring. */
#include "shared/package/contest_files.h"
#include "shared/package/package.h"
#include "tests/support/reading.h"

#define PAIR(stem) stem ".in", "in", stem ".ans", "ans"
#define PLAIN "statement.md", "Add.", PAIR("tests/1")
#define ICPC "statement/problem.en.md", "Add."
#define NEW_SCORING "problem.yaml", "problem_format_version: 2025-09\ntype: scoring"
#define RUNNER "runner: r.py\nfiles: a.c\nfailed_case_seconds: 9\n"

static Problem *load_finding(const char *folder, const char *finding)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(folder, findings);
    Problem *problem = package_load(folder, languages, findings);
    if (finding)
        assert_found(findings, finding);
    else
        assert_nothing_found(findings);
    return problem;
}

static Problem *load(const char *folder, const char *mistake)
{
    Problem *problem = load_finding(folder, mistake);
    assert_int_equal(problem == NULL, mistake != NULL);
    return problem;
}

/* NAME=POINTS HOW(MEMBERS): * marks a subtask, - an ignored group, and < what it needs. */
static void describe(GString *text, const Group *group)
{
    static const char *const how[] = {"sum", "min", "max", "mean", "all", "grader"};
    g_string_append_printf(text, "%s%s=%s%s%s %s(",
                           group->is_subtask   ? "*"
                           : group->is_ignored ? "-"
                                               : "",
                           group->name, format_score(group->points).text,
                           group->needs[0] ? "<" : "", words_text(group->needs),
                           how[group->aggregation]);
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        g_string_append(text, i ? " " : "");
        if (member->group)
            describe(text, member->group);
        else
            g_string_append_printf(text, "%u:%s", member->test, format_score(member->points).text);
    }
    g_string_append_c(text, ')');
}

static void assert_warned_groups(const char *folder, const char *warning, const char *expected)
{
    g_autoptr(Problem) problem = load_finding(folder, warning);
    assert_non_null(problem);
    g_autoptr(GString) text = g_string_new(NULL);
    describe(text, problem->root);
    assert_string_equal(text->str, expected);
}

static void assert_groups(const char *folder, const char *expected)
{
    assert_warned_groups(folder, NULL, expected);
}

static void subtasks_choose_tests_by_pattern_range_or_folder(void **state)
{
    assert_groups(
        folder_with(PLAIN, PAIR("tests/2"), PAIR("tests/big/a"), PAIR("tests/sample"),
                    "problem.yaml",
                    "subtasks:\n- {points: 10, tests: [1-2], scoring: sum}\n"
                    "- {name: big, points: 20, tests: 'big, s*, [1,2]', needs: [samples, 1]}"),
        "=30 sum(-samples=0 sum(0:0) *1=10 sum(1:5 2:5) *big=20<samples 1 min(0:20 1:20 2:20 "
        "3:20))");
}

static void legacy_folders_are_groups_and_a_linked_test_is_one_test(void **state)
{
    assert_groups(
        folder_with(
            ICPC, "problem.yaml", "type: scoring", PAIR("data/sample/1"), PAIR("data/secret/a/1"),
            PAIR("data/secret/b/2"), "data/secret/b/1.in", "-> ../a/1.in", "data/secret/b/1.ans",
            "-> ../a/1.ans", "data/testdata.yaml", "grader_flags: ignore_sample\nrange: 0 inf",
            "data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted\naccept_score: 30",
            "data/secret/b/testdata.yaml", "grader_flags: first_error min\naccept_score: 70"),
        "=100 sum(-sample=1 sum(0:1) secret=100 sum(*secret/a=30 sum(1:30) *secret/b=70 min(1:70 "
        "2:70)))");
}

#define TWO_READINGS                                                                       \
    ICPC, "problem.yaml", "type: scoring", PAIR("data/sample/1"), PAIR("data/secret/a/1"), \
        PAIR("data/secret/a/2"), "data/secret/a/testdata.yaml", "accept_score: 30",        \
        "data/testdata.yaml"

static void a_package_for_domjudge_has_its_accept_score_once_for_a_folder(void **state)
{
    static const char domjudges[] =
        "=30 sum(-sample=0 sum(0:0) secret=30 sum(*secret/a=30 min(1:30 2:30)))";
    static const char formats[] =
        "=61 sum(*sample=1 sum(0:1) secret=60 sum(*secret/a=60 sum(1:30 2:30)))";
    static const char best[] = "submissions/accepted/a.py";
    static const char ini[] = "domjudge-problem.ini";
    assert_warned_groups(folder_with(TWO_READINGS, "", best, "# @EXPECTED_SCORE@: 30"),
                         "as DOMjudge does", domjudges);
    assert_warned_groups(folder_with(TWO_READINGS, "", ini, ""), "as DOMjudge does", domjudges);
    assert_warned_groups(folder_with(TWO_READINGS, ""), "the samples earn points", formats);
    assert_warned_groups(folder_with(TWO_READINGS, "", ini, "", best, "# @EXPECTED_SCORE@: 61"),
                         "the samples earn points", formats);
    assert_groups(folder_with(TWO_READINGS, "range: 0 61", ini, "", best, "# @EXPECTED_SCORE@: 30"),
                  formats);
}

static void legacy_keys_keep_their_meaning_under_a_newer_version(void **state)
{
    assert_groups(folder_with(ICPC, NEW_SCORING, PAIR("data/secret/1"), "data/testdata.yaml",
                              "accept_score: 5"),
                  "=5 sum(secret=5 sum(0:5))");
}

static void newer_groups_have_a_score_an_aggregation_and_requirements(void **state)
{
    assert_groups(folder_with(ICPC, NEW_SCORING, PAIR("data/secret/1"), PAIR("data/secret/g/2")),
                  "=100 sum(-sample=0 sum() secret=100 sum(0:50 1:50))");
    assert_groups(folder_with(ICPC, NEW_SCORING, PAIR("data/secret/a/1"), PAIR("data/secret/b/1"),
                              PAIR("data/secret/b/deep/2"), "data/secret/a/test_group.yaml",
                              "max_score: 40", "data/secret/b/test_group.yaml",
                              "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"),
                  "=100 sum(-sample=0 sum() secret=100 sum(*secret/a=40 all(0:40) "
                  "*secret/b=60<secret/a sum(1:30 2:30)))");
}

static void a_test_without_a_bound_needs_a_score_from_its_checker(void **state)
{
    g_autoptr(Problem) problem =
        load(folder_with(ICPC, NEW_SCORING, PAIR("data/sample/1"), PAIR("data/secret/1"),
                         "output_validator/v.c", "", "data/secret/test_group.yaml",
                         "max_score: unbounded"),
             NULL);
    assert_false(((const Test *)problem->tests->pdata[0])->needs_score);
    assert_true(((const Test *)problem->tests->pdata[1])->needs_score);
}

static void a_mistake_in_icpc_scoring_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"description: x", "needs a max_score"},
        {"max_score: 5\naccept_score: 5", "another version of the format"},
        {"max_score: 5\nrequire_pass: secret/z", "test_group.yaml:2: require_pass names secret/z"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        load(folder_with(ICPC, NEW_SCORING, PAIR("data/secret/a/1"),
                         "data/secret/a/test_group.yaml", cases[i][0]),
             cases[i][1]);
    load(folder_with(ICPC, NEW_SCORING, PAIR("data/secret/1"), PAIR("data/secret/a/1"),
                     "data/secret/a/test_group.yaml", "max_score: 5"),
         "these tests are in none");
    load(folder_with(ICPC, PAIR("data/secret/1"), "data/testdata.yaml", "grading: custom"),
         "there is no grader");
}

static void a_mistake_in_a_plain_problem_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"subtasks: [{points: 5, tests: 1-2}]", "no test is called 2"},
        {"subtasks: []", "the test 1 is in no subtask"},
        {"subtasks: [{points: 5, tests: 1, needs: 1}]", "no subtask before this one is called 1"},
        {"subtasks: [{points: -5, tests: 1}]", "write a number from 0"},
        {"points: 100\nsubtasks: [{points: 5, tests: 1}]", "add up to 5 points, not 100"},
        {"type: interactive", "needs one interactor"},
        {"type: multi-pass", "a multi-pass problem needs"},
        {"type: output-only\noutput_file: a", "do not go with this type"},
        {"output_file: ../a", "no folder before it"},
        {"languages: [cobol]", "names none that is known"},
        {"cases: [a]", "add runner"},
        {RUNNER "cases: ['[5-1]']", "not a name with ranges"},
        {RUNNER "cases: ['[1-999][1-999]']", "more than 10000 names"},
        {RUNNER "cases: a\ntarget: run", "target cannot be \"run\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        load(folder_with(PLAIN, "r.py", "", "problem.yaml", cases[i][0]), cases[i][1]);
    load(folder_with(PLAIN, "grader.cpp", ""), "include/cpp/");
    load(folder_with(PLAIN, "check.exe", "MZ"), "not in exactly one known language");
    load(folder_with(PLAIN, "check.cpp", "#include \"testlib.h\""), "needs testlib.h");
}

static void a_grader_that_forks_may_unless_the_problem_says_otherwise(void **state)
{
    const char *folder = folder_with(PLAIN, "include/c/grader.c", "int main() { fork(); }");
    g_autoptr(Problem) unstated = load_finding(folder, "include/c: this calls fork");
    assert_int_equal(unstated->limits.processes, 4);
    scratch_file(folder, "problem.yaml", "limits: {processes: 1}");
    g_autoptr(Problem) stated = load(folder, NULL);
    assert_int_equal(stated->limits.processes, 1);
}

static void a_grader_that_would_not_start_is_named(void **state)
{
    static const char *const cases[][3] = {
        {"include/java/Runner.java", "class Runner { public static void main(String[] a) {} }", ""},
        {"include/python3/stub.py", "import add", "solution_file: add"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = folder_with(PLAIN, cases[i][0], cases[i][1]);
        scratch_file(folder, "problem.yaml", cases[i][2]);
        g_autoptr(Problem) problem = load_finding(folder, "the team's file starts the program");
    }
}

static void testlib_is_recognised_and_its_header_joins_each_program(void **state)
{
    g_autoptr(Problem) problem =
        load(folder_with(PLAIN, "check.cpp", "#include \"testlib.h\"", "check.exe", "MZ",
                         "interactor.cpp", "#include <testlib.h>", "testlib.h", ""),
             NULL);
    assert_int_equal(problem->protocol, PROTOCOL_TESTLIB);
    assert_int_equal(problem->kind, KIND_INTERACTIVE);
    assert_non_null(asset_list_find(problem->interactor->files, "testlib.h"));
    assert_non_null(
        asset_list_find(((const Program *)problem->validators->pdata[0])->files, "testlib.h"));
}

static void cases_are_written_as_ranges(void **state)
{
    g_autoptr(Problem) problem =
        load(folder_with("statement.md", "Add.", "r.py", "", "problem.yaml",
                         RUNNER "cases: ['[09-10].txt', 'b[1,3-4]x[7]']"),
             NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < problem->tests->len; i++)
        g_string_append_printf(names, "%s ", ((const Test *)problem->tests->pdata[i])->name);
    assert_string_equal(names->str, "09.txt 10.txt b1x7 b3x7 b4x7 ");
}

static void included_files_serve_the_languages_that_share_an_ending(void **state)
{
    g_autoptr(Problem) problem =
        load(folder_with(PLAIN, "include/cpp/a.h", "", "include/default/b", ""), NULL);
    assert_string_equal(problem_include(problem, "cpp20")->name, "include/cpp");
    assert_string_equal(problem_include(problem, "c")->name, "include/default");
}

/* Each sample's input and answer. */
static void assert_shown(const char *folder, const char *expected)
{
    g_autoptr(Problem) problem = load(folder, NULL);
    g_autoptr(GPtrArray) samples = problem_samples(problem);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < samples->len; i++) {
        g_autoptr(GPtrArray) files = test_assets(samples->pdata[i]);
        for (guint j = 0; j < files->len; j++) {
            g_autofree char *content = NULL;
            assert_true(
                g_file_get_contents(((const Asset *)files->pdata[j])->path, &content, NULL, NULL));
            g_string_append_printf(text, "[%s]", content);
        }
    }
    assert_string_equal(text->str, expected);
}

static void teams_see_the_stand_ins_for_samples_and_never_an_interactors_files(void **state)
{
    const char *folder =
        folder_with(ICPC, PAIR("data/secret/1"), PAIR("data/sample/1"), PAIR("data/sample/2"));
    assert_shown(folder, "[in][ans][in][ans]");
    scratch_file(folder, "data/sample/2.out", "out");
    assert_shown(folder, "[in][ans][in][out]");
    add_files(folder, (const char *[]){"problem.yaml", "validation: custom interactive",
                                       "output_validators/v.c", "", NULL});
    assert_shown(folder, "");
    scratch_file(folder, "data/sample/3.interaction", "<1");
    assert_shown(folder, "[<1][]");
}

static void an_output_only_problem_hands_out_its_inputs(void **state)
{
    g_autoptr(Problem) problem = load(folder_with(ICPC, "problem.yaml", "type: submit-answer",
                                                  PAIR("data/sample/1"), PAIR("data/secret/g/2")),
                                      NULL);
    assert_int_equal(problem->tests->len, 1);
    assert_int_equal(problem->booklet.attachments->len, 1);
    assert_non_null(asset_list_find(problem->booklet.attachments, "g-2.in"));
}

int main(void)
{
    g_setenv("XDG_CACHE_HOME", scratch_folder(), true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subtasks_choose_tests_by_pattern_range_or_folder),
        cmocka_unit_test(legacy_folders_are_groups_and_a_linked_test_is_one_test),
        cmocka_unit_test(a_package_for_domjudge_has_its_accept_score_once_for_a_folder),
        cmocka_unit_test(legacy_keys_keep_their_meaning_under_a_newer_version),
        cmocka_unit_test(newer_groups_have_a_score_an_aggregation_and_requirements),
        cmocka_unit_test(a_test_without_a_bound_needs_a_score_from_its_checker),
        cmocka_unit_test(a_mistake_in_icpc_scoring_is_named),
        cmocka_unit_test(a_mistake_in_a_plain_problem_is_named),
        cmocka_unit_test(a_grader_that_forks_may_unless_the_problem_says_otherwise),
        cmocka_unit_test(a_grader_that_would_not_start_is_named),
        cmocka_unit_test(testlib_is_recognised_and_its_header_joins_each_program),
        cmocka_unit_test(cases_are_written_as_ranges),
        cmocka_unit_test(included_files_serve_the_languages_that_share_an_ending),
        cmocka_unit_test(teams_see_the_stand_ins_for_samples_and_never_an_interactors_files),
        cmocka_unit_test(an_output_only_problem_hands_out_its_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
