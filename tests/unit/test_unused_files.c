/* What the plain and ICPC readers would pass over: other formats, and the jury's unused files. */
#include "tests/support/packaging.h"

#define PLAIN "tests/1.in", "1\n", "tests/1.ans", "1\n"
#define TESTLIB_USER "#include \"testlib.h\"\n"

static void another_format_is_refused_by_its_name_with_or_without_tests(void **state)
{
    static const char *const cases[][2] = {
        {"task.yaml", "the CMS format"},     {"gen/GEN", "the CMS format"},
        {"problem.json", "the TPS format"},  {"subtasks.json", "the TPS format"},
        {"valuer.cfg", "the ejudge format"}, {"problem.cfg", "the ejudge format"},
        {"serve.cfg", "the ejudge format"},  {"config.yml", "the Sinol format"},
        {"spec.cpp", "the tcframe format"},  {"init.yml", "the DMOJ format"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *mark = cases[i][0];
        assert_true(package_is_at(folder_with(mark, "")));
        assert_contains(package_refusal(folder_with(mark, "")), cases[i][1]);
        assert_lacks(package_refusal(folder_with(mark, "")), "no tests");
        assert_contains(package_refusal(folder_with(PLAIN, "problem.yaml", "", mark, "")),
                        cases[i][1]);
        assert_contains(package_refusal(zip_with("a.zip", PLAIN, mark, "")), cases[i][1]);
    }
}

static void a_common_file_name_alone_makes_no_package(void **state)
{
    assert_false(package_is_at(folder_with("config.yaml", "")));
    assert_contains(package_refusal(folder_with(PLAIN, "config.yaml", "")), "the Hydro format");
}

static void an_unused_file_that_would_change_verdicts_is_an_error(void **state)
{
    static const char *const cases[][3] = {
        {"chk.cpp", "", "a checker"},
        {"spj.cpp", "", "a checker"},
        {"cor/a.cpp", "", "a checker"},
        {"files/check.cpp", "", "a checker"},
        {"tests/my_checker.py", "", "a checker"},
        {"prog/sumchk.cpp", "", "a checker"},
        {"bin/checker", "", "a checker"},
        {"x.cpp", "registerTestlibCmd(argc, argv);", "a checker"},
        {"files/interactor.cpp", "", "an interactor"},
        {"manager.cpp", "", "an interactor"},
        {"sol/grader.cpp", "", "a grader"},
        {"sol/stub.cpp", "", "a grader"},
        {"scorer.py", "", "a scorer"},
        {"subtasks.txt", "", "a list of subtasks or scores"},
        {"tests/scores.txt", "", "a list of subtasks or scores"},
        {"tests2/1.in", "", "a test"},
        {"data/01", "", "a test"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message =
            g_strdup_printf("%s: this looks like %s, but", cases[i][0], cases[i][2]);
        assert_contains(package_refusal(folder_with(PLAIN, cases[i][0], cases[i][1])), message);
    }
}

static void settings_under_a_similar_name_are_an_error(void **state)
{
    static const char *const names[] = {"problem.yml", "Problem.yaml", "problem.yaml.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(package_refusal(folder_with(PLAIN, names[i], "points: 5")),
                        "call it problem.yaml");
}

static void one_that_would_not_is_a_warning(void **state)
{
    const char *const folders[] = {
        folder_with(PLAIN, "validator.cpp", ""),
        folder_with(PLAIN, "check_tests.py", ""),
        folder_with(PLAIN, "evaluator.py", ""),
        folder_with(PLAIN, "problem.yaml", "checker_protocol: testlib"),
        folder_with(PLAIN, "testlib.h", ""),
        folder_with(PLAIN, "manual_tests/1.in", ""),
        folder_with(PLAIN, "config.ini", ""),
        folder_with(PLAIN, "problem.yaml", "points: 100", "scores.txt", ""),
        folder_with(PLAIN, "output_validator.py", "", "files/checker.cpp", ""),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        assert_contains(package_warnings(folders[i]), "or remove it");
    }
}

static void files_that_are_used_or_for_others_are_not_named(void **state)
{
    const char *folder =
        folder_with(PLAIN, "statement.md", "Add.", "problem.yaml", "checker: files/chk.cpp",
                    "files/chk.cpp", TESTLIB_USER, "files/testlib.h", "", "files/chk.exe", "",
                    "attachments/grader.cpp", "", "submissions/accepted/checkers.py", "", "gen.py",
                    "", "notes/loop", "-> .", ".old/interactor.cpp", "");
    assert_lacks(package_warnings(folder), "or remove it");
}

static void the_testlib_of_cms_is_refused(void **state)
{
    assert_contains(package_refusal(folder_with(PLAIN, "checker.cpp", TESTLIB_USER, "testlib.h",
                                                "// Changed to be compliant with CMS.")),
                    "the variant for CMS");
    assert_contains(package_refusal(folder_with(PLAIN, "checker.cpp", "#define CMS\n" TESTLIB_USER,
                                                "testlib.h", "")),
                    "the variant for CMS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_format_is_refused_by_its_name_with_or_without_tests),
        cmocka_unit_test(a_common_file_name_alone_makes_no_package),
        cmocka_unit_test(an_unused_file_that_would_change_verdicts_is_an_error),
        cmocka_unit_test(settings_under_a_similar_name_are_an_error),
        cmocka_unit_test(one_that_would_not_is_a_warning),
        cmocka_unit_test(files_that_are_used_or_for_others_are_not_named),
        cmocka_unit_test(the_testlib_of_cms_is_refused),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
