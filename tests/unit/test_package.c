#include "shared/base/units.h"
#include "shared/package/contest_files.h"
#include "shared/package/package.h"
#include "tests/support/reading.h"

#include <sys/stat.h>
#include <unistd.h>

#define PLAIN "statement.md", "Add.", "tests/1.in", "1 2\n", "tests/1.ans", "3\n"
#define ICPC \
    "statement/problem.en.md", "Add.", "data/secret/1.in", "1 2\n", "data/secret/1.ans", "3\n"
#define PAIR(stem) (stem ".in"), "", (stem ".ans"), ""
#define NEW_FORMAT "problem_format_version: 2025-09\n"

static Problem *load(const char *folder, Findings *findings)
{
    g_autoptr(GPtrArray) languages = contest_files_languages(folder, findings);
    return package_load(folder, languages, findings);
}

static Problem *load_warned(const char *folder, const char *warning)
{
    g_autoptr(Findings) findings = findings_new();
    Problem *problem = load(folder, findings);
    if (warning)
        assert_found(findings, warning);
    else
        assert_nothing_found(findings);
    assert_non_null(problem);
    return problem;
}

static Problem *load_sound(const char *folder)
{
    return load_warned(folder, NULL);
}

static void assert_refused(const char *folder, const char *message)
{
    g_autoptr(Findings) findings = findings_new();
    assert_null(load(folder, findings));
    assert_found(findings, message);
}

/* Samples have a star, and checker arguments are in brackets. */
static void assert_tests(const char *folder, const char *expected)
{
    g_autoptr(Problem) problem = load_sound(folder);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < problem->tests->len; i++) {
        const Test *test = problem->tests->pdata[i];
        g_string_append_printf(text, "%s%s%s", i ? " " : "", test->name,
                               test->is_sample ? "*" : "");
        if (test->checker_arguments[0])
            g_string_append_printf(text, "[%s]", words_text(test->checker_arguments));
    }
    assert_string_equal(text->str, expected);
}

static const Solution *solution_called(const Problem *problem, const char *name)
{
    for (guint i = 0; i < problem->solutions->len; i++) {
        const Solution *solution = problem->solutions->pdata[i];
        if (g_str_has_suffix(solution->program->name, name))
            return solution;
    }
    g_error("no solution is called %s", name);
}

static void a_plain_folder_gives_name_limits_statement_and_tests(void **state)
{
    g_autoptr(Problem) problem = load_sound(
        folder_with(PLAIN, "problem.yaml",
                    "name: Sum\nlimits: {time_limit: 1.5, memory: 64, output: 512 KB}\n"));
    assert_string_equal(problem->name, "Sum");
    assert_int_equal(problem->limits.time_ms, 1500);
    assert_int_equal(problem->limits.memory_kib, 64 * KIB);
    assert_int_equal(problem->limits.output_bytes, 512 * KIB);
    assert_string_equal(booklet_statement(&problem->booklet, "")->text, "Add.");
    assert_int_equal(booklet_statement(&problem->booklet, "")->format, STATEMENT_MARKDOWN);
    const Test *test = problem->tests->pdata[0];
    assert_int_equal(test->input->size_bytes, 4);
    assert_int_equal(test->answer->size_bytes, 2);
}

static void plain_tests_go_samples_first_and_ten_after_nine(void **state)
{
    assert_tests(folder_with(PLAIN, PAIR("tests/10"), PAIR("tests/9"), PAIR("tests/sample1"),
                             PAIR("samples/a")),
                 "sample1* samples/a* 1 9 10");
}

static void a_teachers_tests_pair_up_in_the_usual_spellings(void **state)
{
    static const char *const pairs[][2] = {
        {"7.in", "7.out"},
        {"7", "7.a"},
        {"input7.txt", "output7.txt"},
        {"input7.in", "output7.out"},
        {"input7.in", "input7.ans"},
        {"7.IN", "7.OUT"},
        {"7.in.txt", "7.out.txt"},
        {"7.dat", "7.sol"},
        {"input/7.txt", "output/7.txt"},
        {"input/input7.txt", "output/output7.txt"},
        {"7_in.txt", "7_out.txt"},
        {"Tests/7", "Tests/7.a"},
        {"tests/7/input.txt", "tests/7/output.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *folder =
            folder_with(pairs[i][0], "1 2", pairs[i][1], "3", "a.out", "", "statement.txt", "Add.");
        assert_tests(folder, "7");
        g_autoptr(Problem) problem = load_sound(folder);
        assert_true(
            g_str_has_suffix(((const Test *)problem->tests->pdata[0])->input->path, pairs[i][0]));
    }
}

static void no_test_is_dropped_in_silence(void **state)
{
    assert_refused(folder_with(PLAIN, "tests/2.in", ""),
                   "2.in: this test has no answer; add tests/2.ans");
    assert_refused(folder_with(PLAIN, "tests/2.out", ""), "2.out: this answer has no input");
    assert_refused(folder_with(PLAIN, "tests/1.out", ""), "this test already has tests/1.ans");
    assert_refused(folder_with(ICPC, "data/sample/2.in", ""), "2.in: this test has no answer");
    assert_refused(folder_with(ICPC, "data/secret/2.ans", ""), "2.ans: this answer has no input");
    problem_free(load_warned(folder_with(PLAIN, "tests/2.inn", ""), "2.inn: this is not used"));
    problem_free(load_warned(folder_with(ICPC, PAIR("data/secret/1 copy")),
                             "ignores a file with such a name"));
}

static void a_problem_needs_tests(void **state)
{
    assert_refused(folder_with("problem.yaml", "name: Sum"), "there are no tests");
    assert_refused(folder_with(PAIR("data/sample/1")), "data/secret: there are no tests");
    assert_refused(folder_with(PAIR("data/sample/1"), "generators/generators.yaml", ""),
                   "generators.yaml: Agon does not run this file");
}

static void an_encoding_that_would_fail_correct_solutions_is_refused(void **state)
{
    assert_refused(folder_with(PLAIN, "tests/1.ans", "\377\3763"), "1.ans: this file is in UTF-16");
    assert_refused(folder_with(PLAIN, "tests/1.in", "\ufeff1 2"),
                   "1.in: this file starts with a byte-order mark");
    assert_refused(folder_with(PLAIN, "tests/1.ans", "\ufeff3", "output_validator.py", ""),
                   "byte-order mark");
    assert_tests(folder_with(PLAIN, "tests/1.ans", "\ufeff3"), "1");
}

static void a_doubtful_limit_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"limits: {time_limit: 2000}", "which means 2000 s"},
        {"limits: {time_limit: '0:02'}", "ambiguous"},
        {"limits: {memory: 268435456}", "memory is \"268435456\""},
        {"limits: {memory: 1.024 MB}", "ambiguous"},
        {"limits: {code: 2048}", "to 1 MiB"},
        {"memory: 64", "put it under limits"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(folder_with(PLAIN, "problem.yaml", cases[i][0]), cases[i][1]);
}

static void icpc_tests_go_in_the_formats_order_at_any_depth(void **state)
{
    assert_tests(folder_with(ICPC, PAIR("data/secret/9"), PAIR("data/secret/10"),
                             PAIR("data/secret/1-b"), PAIR("data/secret/g-2/a"),
                             PAIR("data/secret/g/a"), PAIR("data/sample/z"),
                             "data/invalid_input/x.in", "", "data/secret/1.desc", ""),
                 "sample/z* secret/1 secret/1-b secret/10 secret/9 secret/g/a secret/g-2/a");
}

static void legacy_flags_follow_the_problems_and_the_nearest_folder_wins(void **state)
{
    assert_tests(
        folder_with(ICPC, PAIR("data/secret/g/a"), PAIR("data/secret/h/a"), PAIR("data/sample/a"),
                    "problem.yaml", "validator_flags: case_sensitive", "data/testdata.yaml",
                    "output_validator_flags: float_tolerance 1", "data/secret/g/testdata.yaml",
                    "output_validator_flags: ''", "data/secret/h/testdata.yaml", "on_reject: break",
                    "data/sample/testdata.yaml", "output_validator_flags: float_tolerance 2"),
        "sample/a*[case_sensitive float_tolerance 2] secret/1[case_sensitive float_tolerance 1] "
        "secret/g/a[case_sensitive] secret/h/a[case_sensitive float_tolerance 1]");
}

static void a_tests_own_arguments_replace_its_groups(void **state)
{
    assert_tests(folder_with(ICPC, PAIR("data/secret/2"), "problem.yaml", NEW_FORMAT,
                             "data/secret/test_group.yaml",
                             "output_validator_args: [float_tolerance, 1e-6]", "data/secret/2.yaml",
                             "output_validator_args: [case_sensitive]"),
                 "secret/1[float_tolerance 1e-6] secret/2[case_sensitive]");
}

static void unknown_flags_are_refused_unless_a_validator_takes_them(void **state)
{
    assert_refused(folder_with(PLAIN, "problem.yaml", "\nvalidator_flags: any_order"),
                   "problem.yaml:2: validator_flags:");
    assert_refused(
        folder_with(ICPC, "data/secret/test_group.yaml", "output_validator_args: [any_order]"),
        "any_order");
    assert_tests(folder_with(PLAIN, "problem.yaml", "output_validator_args: [any_order]",
                             "output_validator/a.c", ""),
                 "1[any_order]");
}

static void assert_validator(const char *folder, const char *language, const char *last_file)
{
    g_autoptr(Problem) problem = load_sound(folder);
    assert_int_equal(problem->validators->len, 1);
    const Program *validator = problem->validators->pdata[0];
    assert_string_equal(validator->language, language);
    assert_string_equal(((const Asset *)validator->files->pdata[validator->files->len - 1])->name,
                        last_file);
}

static void validators_are_found_in_each_layout(void **state)
{
    assert_validator(folder_with(ICPC, "problem.yaml", "validation: custom",
                                 "output_validators/v/a.cc", "", "output_validators/v/lib/b.h", "",
                                 "output_validators/README.md", ""),
                     "cpp", "lib/b.h");
    assert_validator(folder_with(ICPC, "problem.yaml", NEW_FORMAT, "output_validator/run", ""),
                     "scripts", "run");
    assert_validator(folder_with(ICPC, "problem.yaml", NEW_FORMAT, "output_validator/v/a.py", ""),
                     "python3", "a.py");
    assert_validator(folder_with(PLAIN, "output_validator.c", ""), "c", "output_validator.c");
}

static void a_validator_is_never_passed_over_in_silence(void **state)
{
    assert_refused(folder_with(ICPC, "problem.yaml", "validation: custom"),
                   "there is no validator");
    assert_refused(folder_with(ICPC, "output_validator/a.xyz", ""),
                   "not in exactly one known language");
    assert_refused(folder_with(PLAIN, "check.cpp", ""), "write checker_protocol");
    g_autoptr(Problem) problem =
        load_warned(folder_with(ICPC, "output_validators/a.c", ""), "write \"validation: custom\"");
    assert_int_equal(problem->validators->len, 0);
}

static int64_t time_limit_of(const char *folder)
{
    g_autoptr(Problem) problem = load_sound(folder);
    return problem->limits.time_ms;
}

static void the_packages_own_time_limit_wins_over_domjudges(void **state)
{
    const char *folder = folder_with(ICPC);
    assert_int_equal(time_limit_of(folder), 0);
    scratch_file(folder, ".timelimit", "1.5\r\n");
    assert_int_equal(time_limit_of(folder), 1500);
    scratch_file(folder, "domjudge-problem.ini", "; note\n\ntimelimit = '2'\ncolor=\"#ff0000\"\n");
    g_autoptr(Problem) with_ini = load_warned(folder, "but the time limit is 2 s");
    assert_int_equal(with_ini->limits.time_ms, 2000);
    scratch_file(folder, "problem.yaml", "limits: {time_limit: 3}");
    g_autoptr(Problem) with_yaml = load_warned(folder, "but 3 s in problem.yaml");
    assert_int_equal(with_yaml->limits.time_ms, 3000);
}

static void assert_name(const char *folder, const char *name)
{
    g_autoptr(Problem) problem = load_sound(folder);
    assert_string_equal(problem->name, name);
}

static void the_name_is_the_english_one_or_else_the_statements(void **state)
{
    assert_name(folder_with(ICPC, "problem.yaml", "name: {sv: Summa, en: Sum}"), "Sum");
    assert_name(folder_with(PLAIN, "statement.md", "\ufeff# Sum\r\nAdd."), "Sum");
    assert_name(folder_with(PAIR("data/secret/1"), "problem_statement/problem.de.tex",
                            "\\problemname{Summe}", "problem_statement/problem.en.tex",
                            "% \\problemname{Old}\n\\problemname{Sum}\\x{y}"),
                "Sum");
    assert_name(folder_with(PAIR("data/secret/1"), "problem_statement/problem.tex",
                            "\\problemname{$x^2$}\n%% plainproblemname: x^2\n"),
                "x^2");
}

static void a_pdf_is_a_file_until_it_is_converted(void **state)
{
    g_autoptr(Problem) problem =
        load_sound(folder_with(PAIR("data/secret/1"), "problem.pdf", "%PDF"));
    assert_contains(booklet_statement(&problem->booklet, "")->text, "attached file problem.pdf");
}

static void a_solution_has_its_folders_verdicts_and_its_files_language(void **state)
{
    g_autoptr(Problem) problem = load_sound(folder_with(
        PLAIN, "submissions/accepted/a.c", "", "submissions/accepted/a", "\177ELF",
        "submissions/accepted/old.py", "#!/usr/bin/env python2\n", "submissions/odd/two/A.java", "",
        "submissions/odd/two/B.java", "", "submissions/README", ""));
    assert_int_equal(problem->solutions->len, 4);
    assert_int_equal(solution_called(problem, "accepted/a.c")->expected, VERDICT_BIT(VERDICT_AC));
    assert_null(solution_called(problem, "accepted/a")->program->language);
    assert_null(solution_called(problem, "old.py")->program->language);
    const Solution *two = solution_called(problem, "odd/two");
    assert_int_equal(two->expected, 0);
    assert_string_equal(two->program->language, "java");
    assert_int_equal(two->program->files->len, 2);
}

static void only_a_legacy_slow_solution_may_be_wrong_first(void **state)
{
    const char *folder = folder_with(ICPC, "submissions/time_limit_exceeded/slow.c", "",
                                     "submissions/run_time_error/crash.c", "");
    g_autoptr(Problem) legacy = load_sound(folder);
    scratch_file(folder, "problem.yaml", NEW_FORMAT);
    g_autoptr(Problem) strict = load_sound(folder);
    assert_true(solution_called(legacy, "slow.c")->expected & VERDICT_BIT(VERDICT_WA));
    assert_int_equal(solution_called(strict, "slow.c")->expected, VERDICT_BIT(VERDICT_TLE));
    assert_int_equal(solution_called(strict, "crash.c")->expected,
                     VERDICT_BIT(VERDICT_RTE) | VERDICT_BIT(VERDICT_MLE) |
                         VERDICT_BIT(VERDICT_OLE) | VERDICT_BIT(VERDICT_SV));
}

static void what_would_change_verdicts_is_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"problem.yaml", "grading: {objective: min}", "the lowest is best"},
        {"problem.yaml", "libraries: [gmp]", "libraries for submissions"},
        {"problem.yaml", "problem_format_version: 2099-01", "2099-01"},
        {"static_validator/a.c", "", "static validators"},
        {"data/testdata.yaml", "output_validator_flags: {name: a}", "a choice among"},
        {"data/testdata.yaml", "grader_flags: median", "no flag \"median\""},
        {"domjudge-problem.ini", "special_compare=float", "compare script"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(folder_with(ICPC, cases[i][0], cases[i][1]), cases[i][2]);
}

static void links_within_the_package_are_followed(void **state)
{
    assert_tests(folder_with(ICPC, "data/secret/g/a.in", "-> ../1.in", "data/secret/g/a.ans",
                             "-> ../1.ans", "data/sample", "-> secret/g"),
                 "sample/a*");
}

static void no_link_leads_outside_the_package(void **state)
{
    static const char *const cases[][2] = {
        {"p/data/secret/1.ans", "-> ../../../p2/1.ans"},
        {"p/data/sample", "-> ../../p2"},
        {"p/problem.yaml", "-> ../p2/1.ans"},
        {"p/.timelimit", "-> ../p2/1.ans"},
        {"p/statement.md", "-> ../p2/1.ans"},
        {"p/output_validator/a.c", "-> ../../p2/1.ans"},
        {"p/submissions/accepted", "-> ../../p2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder =
            folder_with(PAIR("p/data/secret/1"), PAIR("p2/1"), cases[i][0], cases[i][1]);
        assert_refused(scratch_path(folder, "p"), "this link points outside the package");
    }
}

static void what_cannot_be_read_to_its_end_is_refused(void **state)
{
    assert_refused(folder_with(ICPC, "data/secret/a", "-> .", "data/secret/b", "-> ."),
                   "a link that loops");
    assert_refused(folder_with(PLAIN, "tests/1.in", "-> gone"), "this link leads nowhere");
    const char *folder = folder_with(PLAIN, "tests/2.ans", "");
    assert_int_equal(mkfifo(scratch_path(folder, "tests/2.in"), 0600), 0);
    assert_refused(folder, "2.in: this is not a readable file");
}

static void thousands_of_tests_and_a_huge_one_load(void **state)
{
    const char *folder = folder_with(PLAIN);
    assert_int_equal(truncate(scratch_path(folder, "tests/1.in"), 3 * GIB), 0);
    for (int i = 2; i <= 5000; i++) {
        g_autofree char *input = g_strdup_printf("%s/tests/%d.in", folder, i);
        g_autofree char *answer = g_strdup_printf("%s/tests/%d.ans", folder, i);
        assert_int_equal(symlink("1.in", input), 0);
        assert_int_equal(symlink("1.ans", answer), 0);
    }
    g_autoptr(Problem) problem = load_sound(folder);
    assert_int_equal(problem->tests->len, 5000);
    assert_int_equal(((const Test *)problem->tests->pdata[4999])->input->size_bytes, 3 * GIB);
}

static void a_program_is_made_of_files_and_folders(void **state)
{
    const char *folder = folder_with("a.cc", "12", "lib/b.h", "", "other/a.cc", "");
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(folder, findings);
    const char *paths[] = {scratch_path(folder, "a.cc"), scratch_path(folder, "lib/"), NULL};
    g_autoptr(Program) program = package_load_program("mine", paths, languages, NULL);
    assert_string_equal(program->language, "cpp");
    assert_int_equal(((const Asset *)program->files->pdata[0])->size_bytes, 2);
    assert_string_equal(((const Asset *)program->files->pdata[1])->name, "b.h");

    g_autoptr(GError) error = NULL;
    paths[1] = scratch_path(folder, "other");
    assert_null(package_load_program("mine", paths, languages, &error));
    assert_contains(error->message, "two files are called a.cc");
    g_clear_error(&error);
    paths[1] = scratch_path(folder, "gone.cc");
    assert_null(package_load_program("mine", paths, languages, &error));
    assert_contains(error->message, "gone.cc: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_folder_gives_name_limits_statement_and_tests),
        cmocka_unit_test(plain_tests_go_samples_first_and_ten_after_nine),
        cmocka_unit_test(a_teachers_tests_pair_up_in_the_usual_spellings),
        cmocka_unit_test(no_test_is_dropped_in_silence),
        cmocka_unit_test(a_problem_needs_tests),
        cmocka_unit_test(an_encoding_that_would_fail_correct_solutions_is_refused),
        cmocka_unit_test(a_doubtful_limit_is_refused),
        cmocka_unit_test(icpc_tests_go_in_the_formats_order_at_any_depth),
        cmocka_unit_test(legacy_flags_follow_the_problems_and_the_nearest_folder_wins),
        cmocka_unit_test(a_tests_own_arguments_replace_its_groups),
        cmocka_unit_test(unknown_flags_are_refused_unless_a_validator_takes_them),
        cmocka_unit_test(validators_are_found_in_each_layout),
        cmocka_unit_test(a_validator_is_never_passed_over_in_silence),
        cmocka_unit_test(the_packages_own_time_limit_wins_over_domjudges),
        cmocka_unit_test(the_name_is_the_english_one_or_else_the_statements),
        cmocka_unit_test(a_pdf_is_a_file_until_it_is_converted),
        cmocka_unit_test(a_solution_has_its_folders_verdicts_and_its_files_language),
        cmocka_unit_test(only_a_legacy_slow_solution_may_be_wrong_first),
        cmocka_unit_test(what_would_change_verdicts_is_refused_by_name),
        cmocka_unit_test(links_within_the_package_are_followed),
        cmocka_unit_test(no_link_leads_outside_the_package),
        cmocka_unit_test(what_cannot_be_read_to_its_end_is_refused),
        cmocka_unit_test(thousands_of_tests_and_a_huge_one_load),
        cmocka_unit_test(a_program_is_made_of_files_and_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
