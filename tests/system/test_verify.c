#include "tests/support/packaging.h"

#include "tests/support/contest_rig.h"

#define SUM_IN(folder)                                                                   \
    (folder "statement.md"), "Add.", (folder "problem.yaml"), "limits: {time_limit: 2}", \
        (folder "data/secret/1.in"), "1 2\n", (folder "data/secret/1.ans"), "3\n",       \
        (folder "data/secret/2.in"), "50 2\n", (folder "data/secret/2.ans"), "52\n",     \
        (folder "submissions/accepted/a.py"), SUM_RIGHT
#define SUM SUM_IN("")

/* Spends so many seconds of processor time, however busy the machine is. */
#define SUM_AFTER(seconds) \
    ("import time\nwhile time.process_time() < " #seconds ": pass\n" SUM_RIGHT)

static void the_grid_shows_what_was_expected_and_what_came(void **state)
{
    Ran ran = agon(*state, NULL, "verify",
                   folder_with(SUM, "submissions/wrong_answer/b.py", "1 / 0", "problem.yaml",
                               "problem_format_version: 2025-09\nlimits: {time_limit: 2}",
                               "submissions/accepted/c.cobol", ""));
    assert_status(ran, 1);
    assert_true(
        g_regex_match_simple("WRONG +wrong_answer/b.py +WA +RTE +\\S+\\| 0", ran.out, 0, 0));
    assert_contains(ran.out, "expected WA, but RTE on test secret/1");
    assert_contains(ran.out, "Skipped accepted/c.cobol: in no known language");
    assert_contains(ran.out, "1 as labelled, 1 not, 1 skipped.");
}

static void input_validators_get_their_arguments_and_name_invalid_tests(void **state)
{
    const char *folder = folder_with(SUM, "input_validators/v.py",
                                     "import sys; sys.exit(42 if int(input().split()[0]) <= "
                                     "int(sys.argv[{{at}}]) else 'too large')",
                                     "problem.yaml", "limits: {time_limit: 2}\nconstants: {at: 1}",
                                     "input_validators/v.ctd", "", "data/testdata.yaml",
                                     "input_validator_flags: 10");
    Ran ran = agon(*state, NULL, "verify", folder, "--json");
    assert_status(ran, 1);
    assert_string_equal(json_at(ran.json, "problems.0.invalid_inputs"),
                        "[\"secret/2: input_validators/v.py exited with status 1: too large\"]");
    assert_contains(json_at(ran.json, "problems.0.warnings.0"), "v.ctd was not run");

    scratch_file(folder, "data/secret/2.yaml", "input_validator_args: {v: ['50']}");
    assert_status(agon(*state, NULL, "verify", folder), 0);
}

static void polygons_validators_are_told_the_group(void **state)
{
    const char *folder = write_polygon(
        scratch_folder(),
        (PolygonParts){.tests = "<test group='small'/>",
                       .assets = "<validators><validator><source path='v.py'/></validator>"
                                 "</validators>"});
    scratch_file(folder, "v.py", "import sys; sys.exit(' '.join(sys.argv[1:]))");
    assert_contains(agon(*state, NULL, "verify", folder).out, "--testset tests --group small");
}

static void demands_are_held_against_every_test(void **state)
{
    const char *folder =
        folder_with(SUM, "submissions/mixed/b.py", "print(1 // (input() == '1 2'))",
                    "submissions/submissions.yaml", "mixed:\n  secret/2: {required: [RTE]}");
    assert_status(agon(*state, NULL, "verify", folder), 0);
    scratch_file(folder, "submissions/submissions.yaml", "mixed: {permitted: [AC, WA]}");
    assert_contains(agon(*state, NULL, "verify", folder).out,
                    "submissions.yaml:1 does not permit its RTE on test secret/2");
}

static void a_solution_is_held_to_its_score(void **state)
{
    const char *folder =
        folder_with(SUM, "problem.yaml",
                    "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}",
                    "submissions/partially_accepted/b.py", "print(3) # @EXPECTED_SCORE@: 50",
                    "submissions/partially_accepted/c.py", "print(3) # @EXPECTED_SCORE@: 60",
                    "submissions/partially_accepted/d.py", SUM_RIGHT);
    Ran ran = agon(*state, NULL, "verify", folder, "--json");
    assert_string_equal(json_at(ran.json, "problems.0.solutions.1.matches"), "true");
    assert_contains(json_at(ran.json, "problems.0.solutions.2.complaint"), "but it got 50");
    assert_string_equal(json_at(ran.json, "problems.0.solutions.3.matches"), "false");
}

static void an_unfinished_package_is_tried_on_its_samples(void **state)
{
    Ran ran = agon(*state, NULL, "verify",
                   folder_with("data/sample/1.in", "1 2", "data/sample/1.ans", "3",
                               "submissions/accepted/a.py", SUM_RIGHT));
    assert_contains(ran.err, "only the samples are run");
    assert_contains(ran.out, "1 as labelled, 0 not");
}

static void a_solution_of_several_scripts_starts_at_main_or_else_the_first(void **state)
{
    Ran ran = agon(*state, NULL, "verify",
                   folder_with(SUM, "submissions/accepted/b/add.py", "import tools",
                               "submissions/accepted/b/tools.py", SUM_RIGHT,
                               "submissions/accepted/c/a.py", "", "submissions/accepted/c/main.py",
                               SUM_RIGHT));
    assert_contains(ran.out, "3 as labelled, 0 not");
}

static void links_that_no_verdict_needs_are_left_out_with_a_warning(void **state)
{
    const char *folder = folder_with(SUM_IN("p/"), "canary", "CANARY", "p/problem.pdf",
                                     "-> ../canary", "p/input_validators/v/v.py", "1 / 0",
                                     "p/input_validators/v/shared.h", "-> ../../../canary");
    Ran ran = agon(*state, NULL, "verify", scratch_path(folder, "p"));
    assert_status(ran, 0);
    assert_contains(ran.err, "problem.pdf: this link points outside the package");
    assert_contains(ran.err, "shared.h: this link points outside the package");
    g_autoptr(Problem) problem = load_package(scratch_path(folder, "p"), NULL);
    assert_string_equal(asset_names(problem->booklet.attachments), "");
}

static void an_icpc_jurys_slow_python_is_timed_and_judged_under_pypy(void **state)
{
    skip_unless(is_full_test_run() && g_file_test("/usr/bin/pypy3", G_FILE_TEST_EXISTS),
                "needs PyPy");
    static const char slow[] =
        "import sys\nwhile sys.implementation.name != 'pypy': pass\n" SUM_RIGHT;
    Ran ran = agon(*state, NULL, "verify",
                   folder_with(SUM, "problem.yaml", "limits: {time_multiplier: 1}",
                               "submissions/accepted/a.py", slow));
    assert_status(ran, 0);
    assert_contains(ran.err, "derived from submissions/accepted/a.py under PyPy");
    assert_contains(ran.out, "only under PyPy; under CPython, expected AC, but TLE");
    assert_status(agon(*state, NULL, "verify",
                       folder_with("problem.yaml", "limits: {time_limit: 0.5}", "1.in", "1 2",
                                   "1.ans", "3", "submissions/accepted/a.py", slow)),
                  1);
}

static void a_tight_or_loose_limit_gets_a_warning(void **state)
{
    Ran ran =
        agon(*state, NULL, "verify",
             folder_with(SUM, "problem.yaml", "limits: {time_limit: 0.4, time_safety_margin: 4}",
                         "submissions/accepted/a.py", SUM_AFTER(0.21),
                         "submissions/time_limit_exceeded/b.py", SUM_AFTER(0.6)));
    assert_contains(ran.out, "the time limit is tight: submissions/accepted/a.py");
    assert_contains(ran.out, "the time limit is loose: submissions/time_limit_exceeded/b.py");

    ran =
        agon(*state, NULL, "verify", folder_with(SUM, "problem.yaml", "limits: {time_limit: 60}"));
    assert_status(ran, 0);
    assert_contains(ran.out, "the time limit may be loose");
    assert_lacks(agon(*state, NULL, "verify", folder_with(SUM)).out, "Warning");
}

static void one_broken_problem_does_not_hide_the_rest(void **state)
{
    const char *folder = folder_with(SUM_IN("b/"), "a.zip", "torn");
    write_polygon(scratch_path(folder, "ab"), (PolygonParts){0});
    scratch_file(folder, "ab/solutions/main.py", "print(");
    Ran ran = agon(*state, NULL, "verify", folder, "--json");
    assert_status(ran, 2);
    assert_contains(json_at(ran.json, "problems.0.error"), "this zip cannot be read");
    assert_contains(json_at(ran.json, "problems.1.error"), "solutions/main.py does not compile");
    assert_string_equal(json_at(ran.json, "problems.2.solutions.0.matches"), "true");
}

static void a_contest_as_bapctools_keeps_it_is_verified(void **state)
{
    const char *folder = folder_with(
        SUM_IN("sum/"), "problems.yaml", "- {id: sum, time_limit: 1.5}", "languages.yaml",
        "c: {name: C, priority: 950, files: '*.c'}", "sum/submissions/accepted/b/main.py", "1 / 0",
        "sum/submissions/accepted/b/go.py", SUM_RIGHT, "sum/submissions/submissions.yaml",
        "accepted/b: {entrypoint: go.py}");
    const char *paths[] = {folder, scratch_path(folder, "sum")};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        Ran ran = agon(*state, NULL, "verify", paths[i], "--json");
        assert_status(ran, 0);
        assert_string_equal(json_at(ran.json, "problems.0.time_limit_ms"), "1500");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_grid_shows_what_was_expected_and_what_came),
        rig_test(input_validators_get_their_arguments_and_name_invalid_tests),
        rig_test(polygons_validators_are_told_the_group),
        rig_test(demands_are_held_against_every_test),
        rig_test(a_solution_is_held_to_its_score),
        rig_test(an_unfinished_package_is_tried_on_its_samples),
        rig_test(a_solution_of_several_scripts_starts_at_main_or_else_the_first),
        rig_test(links_that_no_verdict_needs_are_left_out_with_a_warning),
        rig_test(an_icpc_jurys_slow_python_is_timed_and_judged_under_pypy),
        rig_test(a_tight_or_loose_limit_gets_a_warning),
        rig_test(one_broken_problem_does_not_hide_the_rest),
        rig_test(a_contest_as_bapctools_keeps_it_is_verified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
