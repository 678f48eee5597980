#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/compile/assembly.h"
#include "tester/compile/lexer.h"
#include "tester/compile/sources.h"
#include "tests/support/testing.h"

#include <string.h>

/* The files are pairs of a name and a text. */
static Sources *prepare_java(const char *const *files)
{
    Language *java = language_new("java");
    g_strfreev(java->extensions);
    java->extensions = g_strsplit("java", " ", -1);
    java->syntax = SYNTAX_JAVA;
    java->needs_utf8 = true;
    g_autoptr(Program) program = program_new("run");
    const char *folder = scratch_folder();
    for (; *files; files += 2)
        g_ptr_array_add(program->files,
                        asset_new(files[0], scratch_file(folder, files[0], files[1])));
    Sources *sources = sources_prepare(program, NULL, java, scratch_folder(), NULL);
    language_free(java);
    assert_non_null(sources);
    return sources;
}

static void a_java_file_is_named_after_its_public_type(void **state)
{
    static const char *const cases[][2] = {
        {"public class A {}", "./p/A.java"},
        {"public\r\nfinal /* class X */ class\tB<T> {}", "./p/B.java"},
        {"class X { public class Y {} char c = '}'; } public enum C {}", "./p/C.java"},
        {"class X { String s = \"\"\"\n\" } public class Y\"\"\"; }", "./p/x.java"},
        {"public @Tag(X.class) record D() {}", "./p/D.java"},
        {"// public class X\rpublic interface E {}", "./p/E.java"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Sources) sources = prepare_java((const char *[]){"p/x.txt", cases[i][0], NULL});
        assert_string_equal(sources->names[0], cases[i][1]);
    }
}

static void a_new_name_never_replaces_another_file(void **state)
{
    g_autoptr(Sources) sources =
        prepare_java((const char *[]){"a.java", "public class B {}", "B.java", "class C {}", NULL});
    assert_string_equal(sources->names[0], "./a.java");
    assert_string_equal(sources->names[1], "./B.java");
}

static void only_what_is_not_utf8_is_recoded(void **state)
{
    static const char *const cases[][2] = {{"// я", "// я"},
                                           {"\xef\xbb\xbf// я", "// я"},
                                           {"// \xff\xfe", "// ÿþ"},
                                           {"\xef\xbb\xbf", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Sources) sources = prepare_java((const char *[]){"a.java", cases[i][0], NULL});
        const Asset *file = sources->files->pdata[0];
        g_autoptr(GBytes) copy = file_read(file->path, KIB, NULL);
        assert_string_equal(g_bytes_get_data(copy, NULL), cases[i][1]);
    }
}

static void any_text_is_read_to_its_end_and_no_further(void **state)
{
    static const char *const parts[] = {"\"", "'", "\\",  "R\"",    "(",      ")", "(*",
                                        "*)", "{", "}",   "/*",     "//",     "#", "# 1 ",
                                        "\n", "1", "asm", "$mode ", "$define"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    const SlotPool bare = {.toolchain_paths = (char *[]){NULL}, .hidden_paths = (char *[]){NULL}};
    for (int round = 0; round < 6000; round++) {
        GString *text = g_string_new("");
        for (int count = g_rand_int_range(random, 0, 9); count > 0; count--)
            g_string_append(text, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        g_autoptr(GBytes) source = g_bytes_new_take(g_strdup(text->str), text->len);
        g_string_free(text, true);
        Lexer lexer = lexer_start(SYNTAX_C + round % 3, source);
        while (lexer_next(&lexer).length)
            continue;
        assert_ptr_equal(lexer.next, lexer.end);
        g_autofree char *place = assembly_find(&bare, lexer.syntax, "a", source);
        assert_true(!place || strstr(g_bytes_get_data(source, NULL), "asm"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_java_file_is_named_after_its_public_type),
        cmocka_unit_test(a_new_name_never_replaces_another_file),
        cmocka_unit_test(only_what_is_not_utf8_is_recoded),
        cmocka_unit_test(any_text_is_read_to_its_end_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
