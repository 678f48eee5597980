#include "shared/base/files.h"
#include "shared/problem/language_file.h"
#include "tests/support/reading.h"

static GPtrArray *load_over_built_in(const char *text, Findings *findings)
{
    GPtrArray *languages = language_list_new();
    g_autofree char *built_in = installed_data("languages.yaml");
    language_file_load(languages, built_in, findings);
    language_file_load(languages, scratch_file(scratch_folder(), "languages.yaml", text), findings);
    return languages;
}

static void a_known_id_keeps_the_keys_that_are_not_given(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages =
        load_over_built_in("java: {time_factor: 1.15, compile: []}", findings);
    assert_nothing_found(findings);
    const Language *java = language_find(languages, "java");
    assert_int_equal(java->time_percent, 115);
    assert_null(java->compile[0]);
    assert_int_equal(java->entry, ENTRY_JVM_MAIN);
}

static void a_new_id_adds_a_language(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = load_over_built_in(
        "toy:\n  extensions: .toy, ty\n  run: toy -e 'a b' {entry}\n  extra_memory: 64\n"
        "  paths: [/opt/toy]\n  probe: {file: sum.toy, source: add}\n",
        findings);
    assert_nothing_found(findings);
    const Language *toy = language_find(languages, "toy");
    assert_string_equal(words_text(toy->extensions), "toy ty");
    assert_string_equal(toy->run[2], "a b");
    assert_int_equal(toy->extra_memory_kib, 65536);
    assert_string_equal(words_text(toy->paths), "/opt/toy");
    assert_string_equal(toy->probe_source, "add");
}

static void each_mistake_is_named_with_its_line(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_ptr_array_unref(load_over_built_in(
        "c:\n  compiel: cc\n  run: a 'b\n  paths: [opt]\n  time_factor: nan\n"
        "  probe: {file: ../a.c}\npyton: {name: P, refuse_assembly: yes}\nc: {name: C}\n",
        findings));
    assert_found(findings, ":2: unknown key \"compiel\"; did you mean compile?");
    assert_found(findings, ":3: run is \"a 'b\"");
    assert_found(findings, ":4: the path opt is relative");
    assert_found(findings, ":5: time_factor is \"nan\"");
    assert_found(findings, ":1: the probe of c is incomplete");
    assert_found(findings, ":7: pyton has no run command");
    assert_found(findings, ":7: assembly cannot be found in pyton");
    assert_found(findings, ":8: c is already given on line 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_id_keeps_the_keys_that_are_not_given),
        cmocka_unit_test(a_new_id_adds_a_language),
        cmocka_unit_test(each_mistake_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
