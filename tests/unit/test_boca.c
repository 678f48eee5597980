#include "shared/package/contest_files.h"
#include "tests/support/packaging.h"

static void a_package_gives_its_name_statement_tests_and_compare_script(void **state)
{
    const char *folder = write_boca(scratch_folder());
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(folder, findings);
    g_autoptr(Problem) problem = package_load(folder, languages, findings);

    assert_found(findings, "its compile and run scripts are not used");
    assert_string_equal(problem->name, "The Sum");
    assert_string_equal(booklet_statement(&problem->booklet, "")->text, "Add.\n");
    assert_string_equal(((const Test *)problem->tests->pdata[0])->name, "big");
    assert_int_equal(problem->protocol, PROTOCOL_BOCA);
    assert_int_equal(pending_count(problem->pending, PENDING_LIMITS), 1);
}

static void what_cannot_be_judged_as_boca_would_is_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"compare/java", "exit 4", "a compare script for each language"},
        {"run/c", "./interactor.exe < fifo", "an interactor in a BOCA run script"},
        {"compile/cc", "\"$cc\" -o $exe $name grader.cpp",
         "compile/cc:1: Agon does not support a file"},
        {"compile/cc", "cat <<EOF > extra\nint f();\nEOF", "a file of the jury's"},
        {"compile/cc", "\"$cc\" $name -lm -lgmp", "a library"},
        {"compile/cc", "grep -q sort \"$name\" && exit 1", "a rule on the submission's source"},
        {"run/c", "cp \"$2\" sum.in", "a named input file"},
        {"run/c", "cat sum.out > stdout0", "a named output file"},
        {"run/c", "cat stdout0 | sort", "a filter on the input or the output"},
        {"run/c", "$sf -istdin0 ./run.exe --fast", "arguments for the submission"},
        {"run/c", "#!/bin/bash\nif true; then ./referee; fi", "run/c:2: this calls ./referee"},
        {"run/c", "#!/usr/bin/python3\n", "not a shell script"},
        {"input/far.link", "/var/tests/far", "a test on a BOCA server"},
        {"description/problem.info", "interactive=yes", "interactive"},
        {"input/lonely", "", "add output/lonely"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = write_boca(scratch_folder());
        scratch_file(folder, cases[i][0], cases[i][1]);
        assert_contains(package_refusal(folder), cases[i][2]);
    }
}

static void what_is_not_used_or_disagrees_gets_a_warning(void **state)
{
    static const char *const cases[][3] = {
        {"limits/cc", "echo 9", "limits/cpp: this differs from limits/cc"},
        {"output/lonely", "", "add input/lonely"},
        {"checker.cpp", "", "checker.cpp: this is no part of a BOCA package"},
        {"compile/c", "$cc -DBOCA $name # not grader.c", "a macro"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = write_boca(scratch_folder());
        scratch_file(folder, cases[i][0], cases[i][1]);
        assert_contains(package_warnings(folder), cases[i][2]);
    }
}

static void cpp_gets_its_own_limits_and_not_those_of_c(void **state)
{
    const char *folder = write_boca(scratch_folder());
    scratch_file(folder, "limits/c", "echo 9");
    g_autoptr(Problem) problem = load_package(folder, NULL);
    const GPtrArray *steps = problem->pending->steps;
    assert_int_equal(pending_count(problem->pending, PENDING_LIMITS), 2);
    assert_string_equal(((const PendingStep *)steps->pdata[0])->language, "c");
    assert_string_equal(((const PendingStep *)steps->pdata[1])->program->name, "limits/cpp");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_gives_its_name_statement_tests_and_compare_script),
        cmocka_unit_test(what_cannot_be_judged_as_boca_would_is_refused_by_name),
        cmocka_unit_test(what_is_not_used_or_disagrees_gets_a_warning),
        cmocka_unit_test(cpp_gets_its_own_limits_and_not_those_of_c),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
