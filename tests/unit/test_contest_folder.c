#include "shared/package/contest_files.h"
#include "shared/problem/language.h"
#include "tests/support/reading.h"

#define PROBLEM(id)                                                                            \
    "problems/" id "/problem.yaml", "limits: {time_limit: 1}", "problems/" id "/statement.md", \
        "Add.", "problems/" id "/tests/1.in", "", "problems/" id "/tests/1.ans", ""
#define CONTEST \
    "contest.yaml", "name: Open", "teams.csv", "login,name\na,A\n", PROBLEM("p9"), PROBLEM("p10")

static ContestFiles *load_sound(const char *path)
{
    g_autoptr(Findings) findings = findings_new();
    ContestFiles *folder = contest_files_load(path, findings);
    assert_nothing_found(findings);
    return folder;
}

static void assert_entries(const char *path, const char *expected, const char *warning)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) entries = problem_entries_find(path, findings);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const ProblemEntry *entry = entries->pdata[i];
        g_string_append_printf(text, "%s%s=%s", i ? " " : "", entry->label, entry->id);
    }
    assert_string_equal(text->str, expected);
    assert_int_equal(findings->all->len, warning ? 1 : 0);
    if (warning)
        assert_found(findings, warning);
}

static void without_a_list_problems_are_lettered_in_name_order(void **state)
{
    assert_entries(folder_with(CONTEST), "A=p9 B=p10", NULL);
}

static void what_is_no_package_is_passed_over_with_a_warning_only_if_it_looks_like_one(void **state)
{
    assert_entries(folder_with(CONTEST, "problems/all.pdf", "", "problems/p9.zip", "",
                               "problems/sample/A/1.in", "", "problems/sample/B/1.in", ""),
                   "A=p9 B=p10", NULL);
    assert_entries(folder_with(CONTEST, PROBLEM("deep/deep")), "A=p9 B=p10", "deep: passed over");
}

static void the_list_gives_order_labels_and_limits(void **state)
{
    g_autoptr(ContestFiles) folder =
        load_sound(folder_with(CONTEST, "problems.yaml",
                               "- {id: p10, label: X, name: Ten, color: red, rgb: '#f00', "
                               "time_limit: 2.5, memory_limit: 32}\n- p9\n"));
    const Problem *first = folder->problems->pdata[0];
    const Problem *second = folder->problems->pdata[1];
    assert_string_equal(first->label, "X");
    assert_string_equal(first->name, "Ten");
    assert_string_equal(first->color, "red");
    assert_int_equal(first->limits.time_ms, 2500);
    assert_int_equal(first->limits.memory_kib, 32768);
    assert_string_equal(second->label, "B");
    assert_int_equal(second->limits.time_ms, 1000);
}

static void lists_from_contest_packages_are_read(void **state)
{
    assert_entries(folder_with(CONTEST, "problems.yaml",
                               "- {id: p9, ordinal: 2, uuid: x}\n- {id: p10, ordinal: 1}\n"),
                   "A=p10 B=p9", NULL);
    assert_entries(
        folder_with(CONTEST, "problemset.yaml", "problems:\n- {letter: K, short-name: p9}\n"),
        "K=p9", "p10: not in the contest");
}

static void a_part_of_a_contest_gets_that_contests_entries_and_languages(void **state)
{
    const char *path =
        folder_with(CONTEST, "problems.yaml", "[p10, p9]", "languages.yaml", "c: {time_factor: 2}");
    assert_entries(scratch_path(path, "problems"), "A=p10 B=p9", NULL);
    assert_entries(scratch_path(path, "problems/p9/"), "B=p9", NULL);
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages =
        contest_files_languages(scratch_path(path, "problems/p9"), findings);
    assert_int_equal(language_find(languages, "c")->time_percent, 200);
}

static void packages_outside_a_contest_are_found_too(void **state)
{
    const char *path = folder_with("x/problem.yaml", "", "y/problem.yaml", "");
    assert_entries(path, "A=x B=y", NULL);
    assert_entries(scratch_path(path, "y"), "y=y", NULL);
    assert_entries(scratch_path(path, "z"), "", "there is no such folder");
}

static void allowed_languages_get_their_own_spelling(void **state)
{
    g_autoptr(ContestFiles) folder =
        load_sound(folder_with(CONTEST, "contest.yaml", "name: Open\nlanguages: [CPP]"));
    assert_string_equal(words_text(folder->settings->languages), "cpp");
}

static void mistakes_in_all_files_show_at_once_and_the_sound_part_stays(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) folder = contest_files_load(
        folder_with(CONTEST, "contest.yaml", "name: Open\nlanguages: [cobol]", "teams.csv",
                    "login,name\na,\n", "problems/p10/problem.yaml", "", "languages.yml", "",
                    "problems.yaml", "- {id: p9, label: b}\n- p10\n- gone\n- ../p9\n"),
        findings);
    assert_found(findings, "contest.yaml:2: the language \"cobol\" is unknown");
    assert_found(findings, "teams.csv:2: name is missing");
    assert_found(findings, "languages.yml: Agon does not read this name");
    assert_found(findings, "problems.yaml:2: the problem on line 1 has the label B too");
    assert_found(findings, "problems.yaml:3: there is no folder");
    assert_found(findings, "problems.yaml:4: the id is \"../p9\"");
    assert_found(findings, "p10: there is no time limit");
    assert_int_equal(findings->error_count, 7);
    assert_int_equal(folder->problems->len, 1);
}

static void an_empty_folder_is_told_all_that_it_lacks(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) folder = contest_files_load(scratch_folder(), findings);
    assert_found(findings, "contest.yaml: there is no such file");
    assert_found(findings, "teams.csv: there is no such file");
    assert_found(findings, "problems: there is no such folder");
    assert_int_equal(folder->problems->len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_list_problems_are_lettered_in_name_order),
        cmocka_unit_test(
            what_is_no_package_is_passed_over_with_a_warning_only_if_it_looks_like_one),
        cmocka_unit_test(the_list_gives_order_labels_and_limits),
        cmocka_unit_test(lists_from_contest_packages_are_read),
        cmocka_unit_test(a_part_of_a_contest_gets_that_contests_entries_and_languages),
        cmocka_unit_test(packages_outside_a_contest_are_found_too),
        cmocka_unit_test(allowed_languages_get_their_own_spelling),
        cmocka_unit_test(mistakes_in_all_files_show_at_once_and_the_sound_part_stays),
        cmocka_unit_test(an_empty_folder_is_told_all_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
