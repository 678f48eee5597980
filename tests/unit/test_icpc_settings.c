/* What the ICPC reader makes of each key and special file: it uses it, or names it. */
#include "shared/package/contest_files.h"
#include "tests/support/packaging.h"

#define TESTS_IN(folder) ("data/" folder "/1.in"), "1", ("data/" folder "/1.ans"), "1"
#define PACKAGE(yaml) "problem.md", "Add.", "problem.yaml", (yaml), TESTS_IN("secret/a")
#define NEW "problem_format_version: 2025-09\n"
#define GROUP "data/secret/a/test_group.yaml"
#define OLD_GROUP "data/secret/a/testdata.yaml"
#define VALIDATOR "output_validators/v/v.py", ""
#define INI "domjudge-problem.ini"

#define load(...) load_package(folder_with(__VA_ARGS__), NULL)

static const char *findings_of(const char *folder)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(folder, findings);
    g_autoptr(Problem) problem = package_load(folder, languages, findings);
    return findings_text(findings);
}

#define assert_quiet(...) assert_string_equal(findings_of(folder_with(__VA_ARGS__)), "")
#define assert_refuses(message, ...) \
    assert_contains(package_refusal(folder_with(__VA_ARGS__)), message)
#define assert_warns(message, ...) check_warning(findings_of(folder_with(__VA_ARGS__)), message)

static void check_warning(const char *findings, const char *message)
{
    assert_contains(findings, message);
    assert_lacks(findings, "error: ");
}

static const Test *first_test(const Problem *problem)
{
    return problem->tests->pdata[0];
}

static void the_grading_keys_of_problem_yaml_hold_for_every_folder(void **state)
{
    g_autoptr(Problem) problem =
        load(PACKAGE("type: scoring\ngrading: {accept_score: 25, on_reject: grade, range: 0 50}"),
             TESTS_IN("secret/b"));
    assert_int_equal(problem->root->points, POINTS(50));
    assert_false(problem->root->stops_at_failure);
    assert_warns("testdata.yaml:1: accept_score is also under grading",
                 PACKAGE("type: scoring\ngrading: {accept_score: 25}"), OLD_GROUP,
                 "accept_score: 3");
    assert_refuses("unknown key \"acept_score\"", PACKAGE("grading: {acept_score: 1}"));
    assert_refuses("keys under grading are for ICPC", "problem.yaml", "grading: {accept_score: 2}",
                   "tests/1.in", "", "tests/1.ans", "");
}

static void a_drafts_score_may_be_for_each_test(void **state)
{
    static const char draft[] = "problem_format_version: 2023-07-draft\ntype: scoring";
    assert_warns("August 2024 mean it for each test", PACKAGE(draft), OLD_GROUP,
                 "scoring: {score: 100}");
    assert_warns("August 2024 give 1 for each", PACKAGE(draft));
    assert_quiet(PACKAGE(draft), GROUP, "max_score: 100");
}

static void legacy_flags_are_split_at_white_space_only(void **state)
{
    g_autoptr(Problem) quoted = load(PACKAGE("validation: custom\nvalidator_flags: \"#a it's\""),
                                     VALIDATOR, OLD_GROUP, "output_validator_flags: '\"b  c\"'");
    assert_string_equal(words_text(first_test(quoted)->checker_arguments), "#a it's \"b c\"");
}

static void a_group_overrides_the_problems_tolerance(void **state)
{
    static const char *const cases[][2] = {
        {"output_validator_flags: float_tolerance 2", "case_sensitive float_tolerance 2"},
        {"output_validator_args: [float_absolute_tolerance, 2]",
         "float_relative_tolerance 1 case_sensitive float_absolute_tolerance 2"},
        {"output_validator_flags: exact", "float_tolerance 1 case_sensitive exact"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Problem) problem = load(
            PACKAGE("validator_flags: float_tolerance 1 case_sensitive"), OLD_GROUP, cases[i][0]);
        assert_string_equal(words_text(first_test(problem)->checker_arguments), cases[i][1]);
    }
}

static void yamls_other_spellings_are_understood(void **state)
{
    g_autoptr(Problem) problem = load(
        PACKAGE(NEW "type: scoring\nconstants: {n: 1_000, s: '1_000'}\nlimits:\n"
                    "  <<: {memory: 1_024, time_limit: 9}\n  time_limit: 1.5e+0\n  cores: 0x2\n"
                    "  time_multipliers: {ac_to_time_limit: 1_0}"),
        "data/secret/test_group.yaml", "max_score: 1_000", GROUP,
        "<<: {max_score: 1.0e+3}\nargs: ['', ' ', '{{n}}', '{{s}}']", "submissions/accepted/a.py",
        "", "submissions/submissions.yaml", "accepted: {use_for_time_limit: no, score: 1_000}");
    assert_int_equal(problem->limits.time_ms, 1500);
    assert_int_equal(problem->limits.memory_kib, 1024 * 1024);
    assert_int_equal(problem->limits.cores, 2);
    assert_int_equal(problem->root->points, POINTS(1000));
    assert_string_equal(words_text(first_test(problem)->arguments), "   1000 1_000");
}

static void scoring_keys_where_they_do_not_count_are_named(void **state)
{
    assert_warns("max_score is not used, since the problem is pass-fail", PACKAGE(NEW), GROUP,
                 "max_score: 100");
    assert_warns("scores are not used", PACKAGE("validation: custom score"), VALIDATOR);
    assert_warns("both pass-fail and scoring", PACKAGE(NEW "type: [pass-fail, scoring]"));
    assert_warns("validation_passes is not used", PACKAGE(NEW "limits: {validation_passes: 3}"));
    assert_warns("groups add up to 60", PACKAGE(NEW "type: scoring"), GROUP, "max_score: 60");
    assert_warns("samples earn no points", PACKAGE(NEW "type: scoring"), TESTS_IN("sample"),
                 "data/sample/test_group.yaml", "max_score: 5");
    assert_refuses("max_score counts only in data/secret", PACKAGE(NEW "type: scoring"),
                   "data/test_group.yaml", "max_score: 50");
    assert_refuses("max_score counts only in data/secret", PACKAGE(NEW "type: scoring"), GROUP,
                   "max_score: 100", TESTS_IN("secret/a/b"), "data/secret/a/b/test_group.yaml",
                   "max_score: 50");
    assert_refuses("accept_score is for a group", PACKAGE("type: scoring"), "data/secret/a/1.yaml",
                   "accept_score: 5");
    assert_refuses("grader_flags belongs to another version", PACKAGE(NEW "type: scoring"), GROUP,
                   "max_score: 100\ngrader_flags: min");
}

static void keys_that_were_passed_over_are_checked(void **state)
{
    assert_refuses("did you mean ac_to_time_limit",
                   PACKAGE(NEW "limits: {time_multipliers: {ac_to_time_limt: 3}}"));
    assert_refuses("constants has a list", PACKAGE(NEW "constants: [1]"));
    assert_refuses("samples that are not run", PACKAGE(NEW), GROUP, "run_samples: no");
    assert_refuses("static validation", PACKAGE(NEW), GROUP, "static_validation: {score: 5}");
    assert_quiet(PACKAGE(NEW "limits: {compilation_time: 20}"), GROUP,
                 "run_samples: true\nstatic_validation: false");
    assert_warns("a compiler gets 30 s at most", PACKAGE("limits: {compilation_time: 60}"));
}

static void files_that_are_not_read_are_named(void **state)
{
    assert_refuses("test_group.yml: these settings are not read", PACKAGE(NEW),
                   "data/secret/test_group.yml", "");
    assert_refuses("2.yaml: these settings are not read", PACKAGE(NEW), "data/secret/2.yaml", "");
    assert_refuses("testdata.yml: these settings", PACKAGE(""), "data/testdata.yml", "");
    assert_refuses("1.args: this file is from an early draft", PACKAGE(NEW), "data/secret/a/1.args",
                   "5");
    assert_refuses("belongs to the CMS format", PACKAGE(""), "task.yaml", "");
    assert_warns("2.inp: this file is not used", PACKAGE(""), "data/secret/2.inp", "");
    assert_warns("data/secrets: tests here are not run", PACKAGE(""), TESTS_IN("secrets"));
    assert_warns("testdata.yaml: this is not used here", PACKAGE(""), "testdata.yaml", "");
    assert_warns("graders: this is not used", PACKAGE(""), "graders/g.py", "");
    assert_quiet(PACKAGE(""), "data/gen.sh", "", "manual-tests/1.in", "", "data/secret/a/1.desc",
                 "", "data/secret/a/1.png", "", "data/invalid_input/1.in", "");
}

static void settings_that_disagree_get_a_warning(void **state)
{
    assert_warns("the time limit is 3 s, but 2 s in problem.yaml",
                 PACKAGE("limits: {time_limit: 2}"), INI, "timelimit='3'");
    assert_warns(".timelimit: this says \"4\"", PACKAGE(""), INI, "timelimit=3", ".timelimit",
                 "4\n");
    assert_warns("name is \"B\", but \"A\"", PACKAGE("name: A"), INI, "name = B");
    assert_quiet(PACKAGE("name: A\nlimits: {time_limit: 2}"), INI, "name=A\ntimelimit=2.0",
                 ".timelimit", "2\n");
}

static void domjudges_export_is_read_with_the_validator_that_it_brings(void **state)
{
    g_autoptr(Problem) interactive =
        load(PACKAGE("validation: custom interactive"), INI, "special_run='v'", VALIDATOR);
    assert_non_null(interactive->interactor);
    assert_quiet(PACKAGE("validation: custom"), INI,
                 "special_compare='v'\nspecial_run=run\npoints=1", VALIDATOR);
    assert_refuses("a run script", PACKAGE("validation: custom"), INI, "special_run='v'",
                   VALIDATOR);
    assert_refuses("a compare script", PACKAGE("validation: custom"), INI, "special_compare=w",
                   VALIDATOR);
    assert_warns("points is not used", PACKAGE(""), INI, "points=3");
    assert_warns("allow_submit is not used", PACKAGE(""), INI, "allow_submit=0");
}

static void pc2s_keys_are_used_or_refused(void **state)
{
    g_autoptr(Problem) problem =
        load(PACKAGE("title: Sum\nhideProblem: false\nshowCompare: true\ndatafile: sum.dat\n"
                     "max-output-size-K: 128\nlimits: {timeout: 7}\nsandbox-type: NONE\n"
                     "input: {readFromSTDIN: false}\njudging-type: {computer-judged: true}\n"
                     "validator:\n  use-custom-validator: true\n"
                     "  validatorCmd: '{:validator} {:infile} {:ansfile} {:feedbackdir} '"),
             VALIDATOR);
    assert_string_equal(problem->name, "Sum");
    assert_string_equal(problem->input_file, "sum.dat");
    assert_int_equal(problem->limits.time_ms, 7000);
    assert_int_equal(problem->limits.output_bytes, 128 * 1024);
    assert_int_equal(problem->validators->len, 1);
    g_autoptr(Problem) older = load(PACKAGE("validator: float_tolerance 1e-3"));
    assert_string_equal(words_text(first_test(older)->checker_arguments), "float_tolerance 1e-3");
    assert_refuses("PC2's own comparison",
                   PACKAGE("validator: {usingInternal: true, validatorOption: 1}"));
    assert_refuses("not called as the ICPC format says",
                   PACKAGE("validator: {use-custom-validator: "
                           "true, use-clics-custom-validator-interface: false}"),
                   VALIDATOR);
    assert_refuses("it has no name", PACKAGE("input: {readFromSTDIN: false}"));
    assert_refuses("PC2's groups", PACKAGE("groups: North"));
    assert_warns("timeout differs from timeout on line 2",
                 PACKAGE("timeout: 1\nlimits: {timeout: 2}"));
    assert_warns("without a judge's review", PACKAGE("judging-type: {manual-review: true}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grading_keys_of_problem_yaml_hold_for_every_folder),
        cmocka_unit_test(a_drafts_score_may_be_for_each_test),
        cmocka_unit_test(legacy_flags_are_split_at_white_space_only),
        cmocka_unit_test(a_group_overrides_the_problems_tolerance),
        cmocka_unit_test(yamls_other_spellings_are_understood),
        cmocka_unit_test(scoring_keys_where_they_do_not_count_are_named),
        cmocka_unit_test(keys_that_were_passed_over_are_checked),
        cmocka_unit_test(files_that_are_not_read_are_named),
        cmocka_unit_test(settings_that_disagree_get_a_warning),
        cmocka_unit_test(domjudges_export_is_read_with_the_validator_that_it_brings),
        cmocka_unit_test(pc2s_keys_are_used_or_refused),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
