/* The jury's files that are built together with a team's. */
#include "tests/support/judge_rig.h"
#include "tests/support/judging_rig.h"

#define C_GRADER \
    "#include <stdio.h>\nint solve(void);\nint main() { printf(\"%d\\n\", solve()); }\n"
#define C_SOLVE "int help(void);\nint solve(void) { return help(); }\n"
#define C_HELP "int help(void) { return 42; }\n"

/* A problem whose answer is 42, with these files. */
#define given(rig, ...)                                                                      \
    problem_has(rig, "problem.yaml", "limits: {time_limit: 10}\n", "tests/sample1.in", "\n", \
                "tests/sample1.ans", "42\n", "tests/1.in", "\n", "tests/1.ans", "42\n",      \
                __VA_ARGS__)

static Ran judge_text(Rig *rig, const char *name, const char *text)
{
    return judge_files(rig, rig_source(rig, name, text));
}

static void c_and_cpp_each_take_their_own_library(void **state)
{
    given(*state, "include/default/lib.c", C_HELP, "include/default/lib.cpp", C_HELP);
    assert_verdict(judge_text(*state, "a.cpp", C_SOLVE C_GRADER), "AC");
    assert_verdict(judge_text(*state, "A.CPP", C_SOLVE C_GRADER), "AC");
    assert_verdict(judge_text(*state, "a.c", C_SOLVE C_GRADER), "AC");
}

static void a_source_that_the_grader_includes_is_not_compiled_twice(void **state)
{
    given(*state, "include/default/lib.c", C_HELP, "include/default/grader.c",
          "#include \"lib.c\"\n" C_GRADER, "include/default/grader.cpp",
          "#include \"lib.c\"\n" C_GRADER);
    assert_verdict(judge_text(*state, "a.cpp", C_SOLVE), "AC");
    assert_verdict(judge_text(*state, "a.c", C_SOLVE), "AC");
}

static void a_source_that_a_checker_includes_is_not_compiled_twice(void **state)
{
    given(*state, "output_validator/lib.c", C_HELP, "output_validator/check.c",
          "char text[] = \"/*\";\n#include \"./lib.c\"\nint scanf(const char *, ...);\n"
          "int main(void) { int n = 0; scanf(\"%d\", &n); return help() + (n != 42); }\n");
    assert_verdict(judge_python(*state, "print(42)"), "AC");
}

static void a_source_that_the_grader_may_not_include_is_compiled(void **state)
{
    given(*state, "include/c/lib.c", C_HELP, "include/c/grader.c",
          "#ifdef LOCAL\n#include \"lib.c\"\n#endif\n/*\n#include \"lib.c\"\n*/\n" C_GRADER);
    assert_verdict(judge_text(*state, "a.c", C_SOLVE), "AC");
}

static void a_language_chosen_by_hand_takes_an_ending_in_the_other_case(void **state)
{
    given(*state, "include/cpp/grader.cpp", C_GRADER, "include/c/grader.c", C_GRADER);
    const char *lower = rig_source(*state, "a.c", C_HELP C_SOLVE);
    const char *upper = rig_source(*state, "A.C", C_HELP C_SOLVE);
    assert_verdict(judge_files(*state, lower, "--language", "cpp"), "AC");
    assert_verdict(judge_files(*state, upper, "--language", "c"), "AC");
}

static void the_jurys_python_entry_comes_before_a_teams_main(void **state)
{
    given(*state, "include/python3/__main__.py", "import main\nprint(main.solve())\n");
    assert_verdict(judge_text(*state, "main.py", "def solve(): return 42\n"), "AC");
}

#define JAVA_MAIN(body) "public static void main(String[] a) { " body " }"
#define JAVA_RIGHT JAVA_MAIN("System.out.println(42);")
#define JAVA_WRONG JAVA_MAIN("System.out.println(0);")

static void the_jurys_class_comes_before_a_teams_grader(void **state)
{
    skip_unless_full_run_has("javac");
    given(*state, "include/java/Main.java",
          "public class Main { " JAVA_MAIN("System.out.println(Solution.solve());") " }");
    assert_verdict(judge_text(*state, "Solution.java",
                              "class Solution { static int solve() { return 42; } " JAVA_WRONG
                              " }\n"
                              "class Grader { " JAVA_WRONG " }\n"),
                   "AC");
}

static void the_class_that_the_file_is_named_after_starts(void **state)
{
    skip_unless_full_run_has("javac");
    given(*state, "statement.md", "Print 42.\n");
    static const char *const sources[] = {
        "public class Sum { " JAVA_RIGHT " } class Main { " JAVA_WRONG " } "
        "class Grader { " JAVA_WRONG " }",
        "class Main { " JAVA_RIGHT " } class Grader { " JAVA_WRONG " }",
        "public class Sum extends Base {} class Base { " JAVA_RIGHT " } "
        "class Main { " JAVA_WRONG " }",
        "class Child extends Base {} class Base { " JAVA_RIGHT " }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_verdict(judge_text(*state, "b.java", sources[i]), "AC");
}

/* The compiler here writes class files of the given version, which this Java need not be able to
 * run. So the language only says which class it would start. */
static Ran start_class(Rig *rig, const char *version, const char *source)
{
    g_autofree char *yaml = g_strdup_printf(
        "java:\n  run: echo {entry}\n  compile: >-\n"
        "    sh -ec 'javac -J-Xmx256m -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -d . \"$@\";\n"
        "    for f in *.class; do printf %s | dd of=$f bs=1 seek=7 conv=notrunc; done' sh "
        "{sources}\n",
        version);
    rig_write(rig, "languages.yaml", yaml);
    return judge_text(rig, "b.java", source);
}

static void java_25_starts_a_main_that_is_not_static(void **state)
{
    skip_unless_full_run_has("javac");
    static const char java_25[] = "E"; /* The byte 69 */
    static const char java_17[] = "=";
    given(*state, "tests/sample1.ans", "Sum\n", "tests/1.ans", "Sum\n");
    static const char *const sources[] = {
        "class Sum { void main() {} } class Main { private void main() {} }",
        "class Sum { static void main() {} } class Main { Main(int x) {} void main() {} }",
        "abstract class Main { void main(String[] a) {} } class Sum extends Main {}",
        "interface Main { default void main() {} } class Sum implements Main {}",
        "class Sum { " JAVA_RIGHT " } class Main { void main() {} }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_verdict(start_class(*state, java_25, sources[i]), "AC");
    assert_verdict(start_class(*state, java_17, sources[0]), "CE");
}

/* What the team is told of a submission. The contest starts with the first. */
static const char *told(Rig *rig, const char *name, const char *text, const char *verdict)
{
    if (!rig_broker(rig))
        rig_start_contest(rig);
    Ran ran = agon(rig, "team01", "submit", rig_source(rig, name, text), "--problem", "B", "--wait",
                   "--json");
    assert_verdict(ran, verdict);
    const char *output = json_at(ran.json, "compiler_output");
    assert_lacks(output, "canary");
    assert_lacks(output, "7391");
    return output;
}

static void offer(Rig *rig, const char *language)
{
    g_autofree char *yaml =
        g_strdup_printf("name: Graders\nruns_per_minute: 100\nlanguages: [%s]\n", language);
    rig_write(rig, "contest.yaml", yaml);
}

#define NOISY_C_GRADER                             \
    "#include <stdio.h>\n#include \"private.h\"\n" \
    "#warning canary\n"                            \
    "char canary_byte = 7391739173917391;\n"       \
    "int main() {\n\tprintf(\"%d\\n\", solve(canary_byte)); /* canary */\n}\n"

static void a_c_grader_stays_out_of_warnings_and_errors(void **state)
{
    offer(*state, "c");
    given(*state, "include/c/task.h", "int solve(int seed);\n", "include/c/private.h",
          "#warning canary of a header\n", "include/c/lib.c", "int canary_key = 7391;\n",
          "include/c/grader.c", "#include \"task.h\"\n#include \"lib.c\"\n" NOISY_C_GRADER);
    assert_string_equal(told(*state, "a.c", "int solve(int n) { return 42; }", "AC"), "");
    assert_contains(told(*state, "a.c", "int slove(int n) { return 42; }", "CE"),
                    "undefined reference to `solve'");
    const char *conflict = told(*state, "a.c", "#include \"task.h\"\nvoid solve(void) {}\n", "CE");
    assert_contains(conflict, "void solve(void) {}");
    assert_contains(conflict, "int solve(int seed);");
    static const char *const prying[] = {
        "#define int @\n#include \"lib.c\"\n",
        "#line 1 \"./lib.c\"\n@\n",
        "#line 4 \"grader.c\"\n@\n",
        "__asm__(\".include \\\"lib.c\\\"\");\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prying); i++)
        told(*state, "a.c", prying[i], "CE");
    /* The jury sees it all. */
    assert_contains(judge_text(*state, "a.c", "int solve(int n) { return 42; }").out, "canary");
}

static void a_cpp_grader_that_includes_the_teams_file_stays_out_too(void **state)
{
    offer(*state, "cpp");
    given(*state, "include/cpp/private.h", "\n", "include/cpp/grader.cpp",
          "#include \"a.cpp\"\n" NOISY_C_GRADER);
    assert_string_equal(told(*state, "a.cpp", "int solve(int) { return 42; }", "AC"), "");
    assert_contains(told(*state, "a.cpp", "int solve() { return 42; }", "CE"),
                    "too many arguments to function ‘int solve()’");
    assert_contains(told(*state, "a.cpp", "int slove(int) { return 42; }", "CE"), "‘solve’");
    assert_contains(told(*state, "a.cpp", "int solve(int) { return oops; }", "CE"), "return oops;");
    assert_contains(told(*state, "a.cpp",
                         "#include <algorithm>\nstruct P {} p[2];\n"
                         "int solve(int) { std::sort(p, p + 2); return 42; }",
                         "CE"),
                    "no match for ‘operator<’");
    told(*state, "a.cpp", "#define solve(x) [] { static_assert(0, #x); return 0; }()\n", "CE");
    told(*state, "a.cpp", "#define char @\n", "CE");
}

static void a_rust_grader_cannot_be_printed(void **state)
{
    skip_unless_full_run_has("rustc");
    offer(*state, "rust");
    given(*state, "include/rust/main.rs",
          "mod a;\nfn main() {\n    let canary_unused = 1;\n    let canary_seed: i32 = 7391;\n"
          "    println!(\"{}\", a::solve(canary_seed));\n}\n");
    assert_string_equal(told(*state, "a.rs", "pub fn solve(_: i32) -> i32 { 42 }", "AC"), "");
    assert_contains(told(*state, "a.rs", "pub fn solve() -> i32 { 42 }", "CE"),
                    "takes 0 arguments");
    assert_contains(told(*state, "a.rs", "pub fn solve(_: u8) -> i32 { 42 }", "CE"), "`u8`");
    assert_contains(told(*state, "a.rs", "pub fn solve(_: i32) -> i32 { oops }", "CE"), "{ oops }");
    told(*state, "a.rs", "compile_error!(include_str!(\"main.rs\"));", "CE");
    told(*state, "a.rs",
         "use std::include_str as i;\nconst _: () = panic!(\"{}\", i!(\"main.rs\"));", "CE");
    told(*state, "a.rs", "include!(\"main.rs\");", "CE");
    told(*state, "a.rs",
         "std::arch::global_asm!(\".include \\\"main.rs\\\"\");\n"
         "pub fn solve(_: i32) -> i32 { 42 }",
         "CE");
}

static void a_java_grader_is_not_quoted(void **state)
{
    skip_unless_full_run_has("javac");
    offer(*state, "java");
    given(*state, "include/java/Main.java",
          "public class Main {\nstatic int canary = new Integer(7391);\n" JAVA_MAIN(
              "\nSystem.out.println(Task.solve(canary));\n") "}\n");
    assert_string_equal(
        told(*state, "a.java", "class Task { static int solve(int n) { return 42; } }", "AC"), "");
    assert_contains(told(*state, "a.java", "class Task {}", "CE"), "method solve(int)");
    assert_contains(told(*state, "a.java", "class Task { static int solve() { return 0; } }", "CE"),
                    "cannot be applied");
    assert_contains(told(*state, "a.java", "class Task { int oops }", "CE"), "int oops");
}

static void a_pascal_grader_is_not_quoted(void **state)
{
    skip_unless_full_run_has("fpc");
    offer(*state, "pascal");
    given(*state, "include/pascal/grader.pas",
          "uses a;\n{$warning canary}\nvar canary: longint;\nbegin writeln(solve(canary)) end.\n");
    assert_contains(told(*state, "a.pas", "unit a; interface implementation end.", "CE"),
                    "Identifier not found \"solve\"");
    told(*state, "a.pas", "unit a; interface implementation begin {$I grader.pas}", "CE");
}

static void a_python_grader_is_in_no_warning_and_no_traceback(void **state)
{
    given(*state, "include/python3/grader.py",
          "import a\ncanary = 7391 is 1\nprint(a.solve(canary))\n");
    assert_string_equal(told(*state, "a.py", "def solve(n): return 42\n", "AC"), "");
    assert_contains(told(*state, "a.py", "def solve(n) oops\n", "CE"), "oops");
    Ran tried = agon(*state, "team01", "try", rig_source(*state, "a.py", "def solve(n): 1 / 0\n"),
                     "--problem", "B", "--json");
    assert_verdict(tried, "RTE");
    assert_lacks(tried.out, "canary");
}

#define CHECK_SCRIPT "#!/bin/sh\n[ -d \"$3\" ] || exit 1\ncmp -s - \"$2\" && exit 42 || exit 43\n"

static void a_build_script_may_link_run_or_name_its_folder(void **state)
{
    static const char *const scripts[] = {
        "ln -s sub/check run",
        "ln -s \"$PWD/sub/check\" link; ln -s link run",
        "printf '#!/bin/sh\\nexec %s/sub/check \"$@\"\\n' \"$(pwd -P)\" >run",
        "ln -s sub bin; printf '#!/bin/sh\\ncd %s/bin && exec ./check \"$@\"\\n' \"$PWD\" >run",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autofree char *build = g_strconcat("#!/bin/sh\nchmod +x sub/check\n", scripts[i], NULL);
        given(*state, "output_validator/build", build, "output_validator/sub/check", CHECK_SCRIPT);
        assert_verdict(judge_python(*state, "print(42)"), "AC");
        assert_verdict(judge_python(*state, "print(41)"), "WA");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(c_and_cpp_each_take_their_own_library),
        rig_test(a_source_that_the_grader_includes_is_not_compiled_twice),
        rig_test(a_source_that_a_checker_includes_is_not_compiled_twice),
        rig_test(a_source_that_the_grader_may_not_include_is_compiled),
        rig_test(a_language_chosen_by_hand_takes_an_ending_in_the_other_case),
        rig_test(the_jurys_python_entry_comes_before_a_teams_main),
        rig_test(the_jurys_class_comes_before_a_teams_grader),
        rig_test(the_class_that_the_file_is_named_after_starts),
        rig_test(java_25_starts_a_main_that_is_not_static),
        rig_test(a_c_grader_stays_out_of_warnings_and_errors),
        rig_test(a_cpp_grader_that_includes_the_teams_file_stays_out_too),
        rig_test(a_rust_grader_cannot_be_printed),
        rig_test(a_java_grader_is_not_quoted),
        rig_test(a_pascal_grader_is_not_quoted),
        rig_test(a_python_grader_is_in_no_warning_and_no_traceback),
        rig_test(a_build_script_may_link_run_or_name_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
