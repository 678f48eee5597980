/* Which lines of a source a precompiled header may stand for. */
#include "tester/compile/opening.h"
#include "tests/support/testing.h"

#define PRAGMA "#pragma GCC optimize(\"O3\")\n"
#define VECTOR "#include <vector>\n"

static void assert_opening(const char *source, const char *directives)
{
    g_autoptr(Opening) opening = opening_find(source);
    assert_string_equal(opening ? opening->directives : "", directives);
}

static void comments_spacing_and_line_endings_make_no_other_opening(void **state)
{
    assert_opening(
        "\xef\xbb\xbf/* By \xcf\xf0 **\r\n*/\r\n // x\r\n#pragma GCC optimize(\"O3\") // y\r\n\r\n"
        "  # include<vector>\r\nint x;",
        PRAGMA VECTOR);
}

static void it_ends_with_its_last_system_header(void **state)
{
    assert_opening("#define NDEBUG\n" VECTOR PRAGMA "#define N 5\nint x;\n#include <map>\n",
                   "#define NDEBUG\n" VECTOR);
    assert_opening(VECTOR "#include \"own.h\"\n#include <map>\n", VECTOR);
    assert_opening(PRAGMA "int x;\n", "");
}

static void the_whole_library_at_the_top_needs_no_opening(void **state)
{
    assert_opening("#include <bits/stdc++.h>\n" VECTOR, "");
    g_autoptr(Opening) opening = opening_find(VECTOR "#include <bits/stdc++.h>\n");
    assert_true(opening->has_whole_library);
}

static void a_source_that_changes_its_options_again_is_compiled_plainly(void **state)
{
    assert_opening(PRAGMA VECTOR "#pragma GCC optimize(\"O1\")\n", "");
    assert_opening(PRAGMA VECTOR "int x;\n#pragma GCC reset_options\n", "");
    assert_opening(PRAGMA VECTOR "__attribute__((optimize(1))) void f();\n", "");
    assert_opening(PRAGMA VECTOR "void optimize(int); // optimize this\n", PRAGMA VECTOR);
}

static void whatever_could_be_misread_ends_it(void **state)
{
    static const char *const obstacles[] = {
        "// \\\n",
        "// \rint x;\n",
        "/* *\\\n/ int x; /* */\n",
        "#if 0\n",
        "#define A \\\n",
        "#define A /*\n",
        "#include <../input/a.h>\n",
        "#include </dev/zero>\n",
        "#include <a> x\n",
        "#pragma GCC pop_options\n",
        "/*\n",
        "#define A R\"(\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++) {
        g_autofree char *source = g_strconcat(VECTOR, obstacles[i], "#include <map>\n", NULL);
        assert_opening(source, VECTOR);
    }
}

static void assert_replaced(const char *source, const char *expected)
{
    g_autoptr(Opening) opening = opening_find(source);
    g_autofree char *quick = opening_replace(opening, source);
    assert_string_equal(quick, expected);
}

static void every_later_line_keeps_its_number(void **state)
{
    assert_replaced(VECTOR "int x;", "#include <opening.h>\nint x;");
    assert_replaced(PRAGMA VECTOR "int x;", "#include <opening.h>\n#include <sequel.h>\nint x;");
    assert_replaced("/*\n*/" PRAGMA "\n" VECTOR "int x;",
                    "#include <opening.h>\n#include <sequel.h>\n\n\nint x;");
}

static void a_compile_flag_that_prepare_lacks_rules_openings_out(void **state)
{
    Language language = {.syntax = SYNTAX_C,
                         .compile = (char *[]){(char *)"g++", (char *)"-O2", NULL, NULL},
                         .speed_up_prepare = (char *[]){(char *)"g++ -O2 opening.h", NULL}};
    assert_true(opening_suits(&language));
    language.compile[2] = (char *)"-fwrapv";
    assert_false(opening_suits(&language));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_spacing_and_line_endings_make_no_other_opening),
        cmocka_unit_test(it_ends_with_its_last_system_header),
        cmocka_unit_test(the_whole_library_at_the_top_needs_no_opening),
        cmocka_unit_test(a_source_that_changes_its_options_again_is_compiled_plainly),
        cmocka_unit_test(whatever_could_be_misread_ends_it),
        cmocka_unit_test(every_later_line_keeps_its_number),
        cmocka_unit_test(a_compile_flag_that_prepare_lacks_rules_openings_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
