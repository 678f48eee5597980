/* A testlib checker or interactor that crashes gives JE, and one that only seems to does not. */
#include "tests/support/judge_rig.h"
#include "tests/support/judging_rig.h"

#define YAML "limits: {time_limit: 10}\nchecker_protocol: testlib\n"
#define ECHO "import sys\nsys.stdout.write(sys.stdin.read())\n"
#define JAVA(body) "class Check { public static void main(String[] a) throws Exception {" body "} }"
#define JAVA_REPORT "Exception in thread \"main\" java.lang.Error\n\tat Check.main(Check.java:1)\n"
#define PYTHON_REPORT "Traceback (most recent call last):\n  File \"c.py\", line 1\nValueError\n"

static Ran judge_with(Rig *rig, const char *role, const char *file, const char *source,
                      const char *output)
{
    g_autofree char *yaml = g_strdup_printf(YAML "%s: %s\n", role, file);
    problem_has(rig, "problem.yaml", yaml, file, source, "tests/1.in", output, "tests/1.ans", "y");
    return judge_python(rig, ECHO);
}

#define assert_crash(rig, file, source, words)                       \
    do {                                                             \
        Ran crashed = judge_with(rig, "checker", file, source, "x"); \
        assert_json(crashed, "verdict", "JE");                       \
        assert_contains(json_at(crashed.json, "error"), words);      \
    } while (0)

/* These crash only on the output "x", so that nothing refuses the problem beforehand. */
#define PYTHON(crash)                                                                          \
    "import sys, threading, traceback\nout = open(sys.argv[2]).read()\nif out == 'x':\n" crash \
    "\nelse: sys.exit(out != 'y')\n"
#define SHELL(crash) "#!/bin/sh\nif [ \"$(cat $2)\" = x ]; then\n" crash "\nfi\ncmp -s $2 $3\n"

static void an_uncaught_python_exception_is_a_judge_error(void **state)
{
    assert_crash(*state, "c.py", PYTHON(" int(out)"), "ValueError");
    assert_crash(*state, "c.py", PYTHON(" threading.Thread(target=lambda: 1 / 0).start()"),
                 "ZeroDivisionError");
    assert_crash(*state, "c.sh", SHELL("python3 -c 'import absent'; exit $?"), "absent");
}

static void so_is_one_in_an_interactor(void **state)
{
    Ran ran = judge_with(*state, "interactor", "i.py", "print(1, flush=True); 1 / 0", "");
    assert_json(ran, "verdict", "JE");
    assert_contains(json_at(ran.json, "error"), "the interactor exited with status 3");
}

static void so_is_a_broken_shell_or_perl_script(void **state)
{
    assert_crash(*state, "c.sh", SHELL("absent_tool $2"), "not found");
    assert_crash(*state, "c.sh", SHELL("absent_tool $2; exit 0"), "not found");
    assert_crash(*state, "c.sh", SHELL("python3 absent.py; exit $?"), "can't open file");
    assert_crash(*state, "c.sh", SHELL("exec perl -e 'open(F, \"absent\") or die \"gone\"'"),
                 "gone");
    assert_crash(*state, "c.sh", SHELL("exec perl -e 'use Absent;'"), "Absent");
}

static void so_is_an_uncaught_java_exception(void **state)
{
    skip_unless_full_run_has("javac");
    assert_crash(
        *state, "c.java",
        JAVA("String s = java.nio.file.Files.readString(java.nio.file.Path.of(a[1]));"
             "if (s.equals(\"x\")) Integer.parseInt(s); System.exit(s.equals(\"y\") ? 0 : 1);"),
        "NumberFormatException");
}

static void so_is_an_uncaught_node_exception(void **state)
{
    skip_unless_full_run_has("node");
    assert_crash(*state, "c.js",
                 "const s = require('fs').readFileSync(process.argv[3], 'utf8');"
                 "if (s == 'x') throw new Error('lost'); process.exit(s == 'y' ? 0 : 1);",
                 "lost");
}

static void so_is_a_pascal_runtime_error(void **state)
{
    skip_unless_full_run_has("fpc");
    assert_crash(*state, "c.pas",
                 "var f: text; s: string; begin assign(f, paramstr(2)); reset(f); read(f, s);"
                 "if s = 'x' then runerror(2); halt(ord(s <> 'y')) end.",
                 "Runtime error 2");
}

static void a_checker_may_print_an_error_that_it_caught_and_reject(void **state)
{
    Ran ran = judge_with(
        *state, "checker", "c.py",
        PYTHON(" try: int(out)\n except ValueError: traceback.print_exc(); exit(1)"), "x");
    assert_json(ran, "verdict", "WA");
}

static void a_report_that_the_team_printed_is_no_crash(void **state)
{
    static const char *const outputs[] = {
        PYTHON_REPORT,
        JAVA_REPORT,
        "../program/run:   3: tool: not found\n",
        "Runtime error 2 at $00401\n  $00401\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        Ran ran = judge_with(*state, "checker", "c.sh", "#!/bin/sh\ntr -s ' ' <$2; cmp -s $2 $3\n",
                             outputs[i]);
        assert_json(ran, "verdict", "WA");
    }
}

static void nor_is_one_that_an_interactor_quotes(void **state)
{
    problem_has(*state, "problem.yaml", YAML, "tests/1.in", "", "interactor.py",
                "import sys; sys.exit(sys.stdin.read())");
    assert_json(judge_python(*state, "print('''" PYTHON_REPORT JAVA_REPORT "''')"), "verdict",
                "WA");
    problem_has(*state, "interactor.py", "", "problem.yaml", YAML "interactor: i.sh", "i.sh",
                "#!/bin/sh\necho \"wrong answer $(cat)\" >&2; exit 1\n");
    assert_json(judge_python(*state, "print('''\n" JAVA_REPORT "''')"), "verdict", "WA");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_uncaught_python_exception_is_a_judge_error),
        rig_test(so_is_one_in_an_interactor),
        rig_test(so_is_a_broken_shell_or_perl_script),
        rig_test(so_is_an_uncaught_java_exception),
        rig_test(so_is_an_uncaught_node_exception),
        rig_test(so_is_a_pascal_runtime_error),
        rig_test(a_checker_may_print_an_error_that_it_caught_and_reject),
        rig_test(a_report_that_the_team_printed_is_no_crash),
        rig_test(nor_is_one_that_an_interactor_quotes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
