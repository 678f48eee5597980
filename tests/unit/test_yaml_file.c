#include "shared/base/yaml_file.h"
#include "tests/support/reading.h"

#include <sys/stat.h>

static Document *load(const char *text, Findings *findings)
{
    return yaml_file_load(scratch_file(scratch_folder(), "a.yaml", text), findings);
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(Findings) findings = findings_new();
    assert_null(load(text, findings));
    assert_found(findings, message);
}

static void values_know_their_lines_whatever_editor_saved_them(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Document) document =
        load("\ufeff# note\r\n---\r\na:\u00a0007\r\nb:\r\n  - x\r\n  - ~\r\n---\r\n", findings);
    assert_nothing_found(findings);
    assert_string_equal(value_find(document->root, "a")->text, "007");
    const Value *list = value_find(document->root, "b");
    assert_int_equal(list->line, 4);
    assert_int_equal(value_at(list, 0)->line, 5);
    assert_int_equal(value_at(list, 1)->kind, VALUE_NONE);
}

static void an_alias_gives_what_its_anchor_has(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Document) document = load("a: &shared {x: 1}\nb: *shared\n", findings);
    assert_string_equal(value_find(value_find(document->root, "b"), "x")->text, "1");
}

static void a_merge_gives_the_keys_that_a_map_lacks(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Document) document =
        load("a: &a {x: 1, y: 1}\nb: &b {<<: {z: 2}, y: 2}\nc: {<<: [*a, *b], x: 3}\n", findings);
    const Value *merged = value_find(document->root, "c");
    assert_int_equal(value_count(merged), 3);
    assert_string_equal(value_find(merged, "x")->text, "3");
    assert_string_equal(value_find(merged, "y")->text, "1");
    assert_string_equal(value_find(merged, "z")->text, "2");
    assert_refused("a: 1\n<<: 2\n", "a.yaml:2: << needs keys with values");
}

static void numbers_are_read_in_every_spelling(void **state)
{
    static const char *const cases[][2] = {
        {"1_000", "1000"}, {"+1000", "1000"},  {"1.0e+3", "1000"}, {"0x3e8", "1000"},
        {"0o17", "15"},    {"0b11", "3"},      {"25e-2", "0.25"},  {"1_500 ms", "1500 ms"},
        {"010", "010"},    {"1.000", "1.000"}, {"_1", "_1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *number = yaml_number_in_decimals(cases[i][0]);
        assert_string_equal(number, cases[i][1]);
    }
}

static void json_is_read_with_tabs_and_escaped_emoji(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Document) document = load("{\n\t\"a\":\"\\ud83d\\udc4c\\/\\u00e9\"\n}", findings);
    assert_nothing_found(findings);
    assert_string_equal(value_find(document->root, "a")->text, "👌/é");
}

static void bad_syntax_is_reported_where_it_starts(void **state)
{
    assert_refused("a: 1\nname: Round 1: Finals\n", "a.yaml:2: this is not YAML");
    assert_refused("a: 1\nb: \"open\nc: 3\n", "a.yaml:2: this is not YAML");
    assert_refused("- a: 1\n\tb: 2\n", "a.yaml:2: this line is indented with a tab");
    assert_refused("a: 1\nb: caf\xe9\n", "a.yaml:2: this is not UTF-8");
    assert_refused("a: 1\n---\nb: 2\n", "a.yaml:3: a second document");
}

static void endless_nesting_is_refused(void **state)
{
    g_autofree char *brackets = g_strnfill(1000000, '[');
    assert_refused(brackets, "nested more than 32 deep");
    assert_refused("a: &a [*a]\n", "refers to nothing above it");
}

static void endless_expansion_is_refused(void **state)
{
    g_autoptr(GString) text = g_string_new("a0: &a0 x\n");
    for (int i = 0; i < 64; i++)
        g_string_append_printf(text, "a%d: &a%d [*a%d, *a%d]\n", i + 1, i + 1, i, i);
    assert_refused(text->str, "aliases expand the file past 16 MiB");
}

static void a_huge_file_is_refused(void **state)
{
    g_autofree char *text = g_strnfill(5000000, '#');
    assert_refused(text, "larger than the limit of 4 MiB");
}

static void a_pipe_is_refused_without_waiting(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    const char *path = scratch_path(scratch_folder(), "a.yaml");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_null(yaml_file_load(path, findings));
    assert_found(findings, "this is not a file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_know_their_lines_whatever_editor_saved_them),
        cmocka_unit_test(an_alias_gives_what_its_anchor_has),
        cmocka_unit_test(a_merge_gives_the_keys_that_a_map_lacks),
        cmocka_unit_test(numbers_are_read_in_every_spelling),
        cmocka_unit_test(json_is_read_with_tabs_and_escaped_emoji),
        cmocka_unit_test(bad_syntax_is_reported_where_it_starts),
        cmocka_unit_test(endless_nesting_is_refused),
        cmocka_unit_test(endless_expansion_is_refused),
        cmocka_unit_test(a_huge_file_is_refused),
        cmocka_unit_test(a_pipe_is_refused_without_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
