#include "shared/package/contest_folder.h"
#include "tests/support/packaging.h"

static void a_package_gives_its_name_statement_tests_and_compare_script(void **state)
{
    const char *folder = write_boca(scratch_folder());
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_folder_languages(folder, findings);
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
        {"input/lonely", "", "add output/lonely"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = write_boca(scratch_folder());
        scratch_file(folder, cases[i][0], cases[i][1]);
        assert_contains(package_refusal(folder), cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_gives_its_name_statement_tests_and_compare_script),
        cmocka_unit_test(what_cannot_be_judged_as_boca_would_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
