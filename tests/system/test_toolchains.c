/* What programs may expect of the built-in languages, and of the machine that compiles them. */
#include "tests/support/judge_rig.h"

#define C_TEMPLATE                           \
    "#include <stdio.h>\nint main(void) {\n" \
    "#ifdef ONLINE_JUDGE\nputs(\"42\");\n#endif\n}\n"

static void assert_accepted(Rig *rig, const char *language, const char *name, const char *source)
{
    assert_verdict(judge(rig, "\n", rig_source(rig, name, source), "--language", language), "AC");
}

static void c_and_cpp_define_online_judge(void **state)
{
    assert_accepted(*state, "c", "a.c", C_TEMPLATE);
    assert_accepted(*state, "cpp", "a.cpp", C_TEMPLATE);
    assert_accepted(*state, "cpp20", "a.cpp", C_TEMPLATE);
}

static void java_defines_online_judge(void **state)
{
    skip_unless_full_run_has("javac");
    assert_accepted(*state, "java", "a.java",
                    "class A { public static void main(String[] a) {\n"
                    "if (Boolean.getBoolean(\"ONLINE_JUDGE\")) System.out.println(42); } }");
}

static void pascal_defines_online_judge(void **state)
{
    skip_unless_full_run_has("fpc");
    assert_accepted(*state, "pascal", "a.pas",
                    "begin {$ifdef ONLINE_JUDGE} write(42) {$endif} end.");
}

static void rust_defines_online_judge(void **state)
{
    skip_unless_full_run_has("rustc");
    assert_accepted(*state, "rust", "a.rs", "#[cfg(ONLINE_JUDGE)] fn main() { print!(\"42\") }");
}

static void assert_long_numbers_work(Rig *rig, const char *language)
{
    g_autofree char *digits = g_strnfill(5000, '7');
    g_autofree char *source = g_strdup_printf("print(int(str(%s)) %% 100 - 35)\n", digits);
    assert_accepted(rig, language, "a.py", source);
}

static void python_has_no_limit_on_digits(void **state)
{
    assert_long_numbers_work(*state, "python3");
}

static void pypy_has_no_limit_on_digits(void **state)
{
    skip_unless_full_run_has("pypy3");
    assert_long_numbers_work(*state, "pypy3");
}

/* No machine compiles the library in this time. */
#define SHORT_TIME "cpp: {compile_time: 150ms}"

static void a_machine_too_slow_for_the_library_fails_its_probe(void **state)
{
    rig_write(*state, "languages.yaml", SHORT_TIME);
    rig_write(*state, "contest.yaml", "name: Slow\nlanguages: [cpp, python3]\n");
    rig_start_contest(*state);
    assert_string_equal(rig_judge(*state, "team01", SUM_RIGHT), "AC");
    assert_contains(agon(*state, "admin", "jury", "testers").out, "too slow to compile");
}

static void a_machine_too_slow_for_the_library_gives_no_compile_error(void **state)
{
    rig_write(*state, "languages.yaml", SHORT_TIME);
    Ran ran =
        judge(*state, "\n", rig_source(*state, "a.cpp", "#include <bits/stdc++.h>\n" C_TEMPLATE));
    assert_verdict(ran, "JE");
    assert_contains(ran.err, "too slow to compile");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(c_and_cpp_define_online_judge),
        rig_test(java_defines_online_judge),
        rig_test(pascal_defines_online_judge),
        rig_test(rust_defines_online_judge),
        rig_test(python_has_no_limit_on_digits),
        rig_test(pypy_has_no_limit_on_digits),
        rig_test(a_machine_too_slow_for_the_library_fails_its_probe),
        rig_test(a_machine_too_slow_for_the_library_gives_no_compile_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
