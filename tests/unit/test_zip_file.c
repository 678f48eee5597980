#include "shared/package/contest_files.h"
#include "tests/support/packaging.h"

#include <string.h>

#define SUM(folder) \
    (folder "statement.md"), "Add.", (folder "tests/1.in"), "1 2\n", (folder "tests/1.ans"), "3\n"

static void a_zip_is_read_like_its_folder_whatever_wraps_it(void **state)
{
    const char *zips[] = {zip_with("sum.zip", SUM("")), zip_with("sum.ZIP", SUM("./")),
                          zip_with("sum.kpp", SUM("a/b/"), "__MACOSX/a/._b", "", ".DS_Store", ""),
                          zip_with("sum", SUM(""), "problem.yaml", "")};
    for (size_t i = 0; i < G_N_ELEMENTS(zips); i++) {
        g_autoptr(Problem) problem = load_package(zips[i], NULL);
        assert_string_equal(problem->id, "sum");
        assert_int_equal(((const Test *)problem->tests->pdata[0])->input->size_bytes, 4);
    }
    assert_false(package_is_at(zip_with("notes.docx", "word/document.xml", "")));
}

static void a_zip_in_a_folder_of_problems_has_the_id_of_its_stem(void **state)
{
    g_autofree char *folder = g_path_get_dirname(zip_with("sum.zip", SUM("")));
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) entries = problem_entries_find(folder, findings);
    assert_string_equal(((const ProblemEntry *)entries->pdata[0])->id, "sum");
}

static void a_mistake_is_named_by_its_place_in_the_zip(void **state)
{
    assert_contains(package_refusal(zip_with("sum.zip", SUM("s/"), "s/problem.yaml", "\nnmae: x")),
                    "/sum.zip/problem.yaml:2: ");
}

static void links_within_a_zip_are_followed(void **state)
{
    g_autoptr(Problem) problem = load_package(
        zip_with("sum.zip", "tests/2.in", "-> ../statement.md", "tests/2.ans", "-> 1.ans", SUM("")),
        NULL);
    assert_int_equal(problem->tests->len, 2);
}

static void nothing_in_a_zip_reaches_outside_it(void **state)
{
    const char *outside = scratch_folder();
    const char *canary = scratch_path(outside, "canary");
    g_autofree char *climbing = g_strconcat("../../../../../../../..", canary, NULL);
    g_autofree char *link = g_strconcat("-> ", outside, NULL);
    const char *zips[] = {zip_with("a.zip", SUM(""), canary, "x"),
                          zip_with("a.zip", SUM(""), climbing, "x"),
                          zip_with("a.zip", SUM(""), "out", link, "out/canary", "x"),
                          zip_with("a.zip", SUM(""), "tests/2.in", "-> ../../canary")};
    for (size_t i = 0; i < G_N_ELEMENTS(zips); i++)
        assert_contains(package_refusal(zips[i]), "points outside the package");
    assert_contains(package_refusal(zip_with("a.zip", SUM(""), "a/up", "-> ..", "a/up/b", "-> .")),
                    "a/up: File exists");
    assert_false(g_file_test(canary, G_FILE_TEST_EXISTS));
}

/* Overwrites the size that the zip states, twice, for each file. */
static const char *with_stated_size(const char *path, uint32_t size_bytes)
{
    g_autofree char *zip = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &zip, &length, NULL));
    size_bytes = GUINT32_TO_LE(size_bytes);
    for (char *at = zip; (at = memmem(at, length - (at - zip), "PK\3\4", 4)); at++)
        memcpy(at + 22, &size_bytes, sizeof size_bytes);
    for (char *at = zip; (at = memmem(at, length - (at - zip), "PK\1\2", 4)); at++)
        memcpy(at + 24, &size_bytes, sizeof size_bytes);
    assert_true(g_file_set_contents(path, zip, (gssize)length, NULL));
    return path;
}

static void a_zip_that_expands_too_far_is_refused(void **state)
{
    assert_contains(package_refusal(with_stated_size(zip_with("a.zip", SUM("")), 3 * GIB)),
                    "expands past the limit of 8 GiB");
    g_autofree char *filler = g_strnfill(MIB, 'x');
    assert_contains(package_refusal(with_stated_size(zip_with("a.zip", "big", filler), 1)),
                    "big expands past its stated size");
}

static void a_damaged_zip_is_refused(void **state)
{
    const char *zip = zip_with("a.zip", SUM(""));
    assert_int_equal(truncate(zip, 100), 0);
    assert_contains(package_refusal(zip), "a.zip: this zip cannot be read");
    assert_contains(package_refusal(zip_with("a.zip", "photo.jpg", "")), "not a problem package");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zip_is_read_like_its_folder_whatever_wraps_it),
        cmocka_unit_test(a_zip_in_a_folder_of_problems_has_the_id_of_its_stem),
        cmocka_unit_test(a_mistake_is_named_by_its_place_in_the_zip),
        cmocka_unit_test(links_within_a_zip_are_followed),
        cmocka_unit_test(nothing_in_a_zip_reaches_outside_it),
        cmocka_unit_test(a_zip_that_expands_too_far_is_refused),
        cmocka_unit_test(a_damaged_zip_is_refused),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
