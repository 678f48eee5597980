/* Polygon packages, judged as Polygon judges them. */
#include "tests/support/packaging.h"

#include "tests/support/judge_rig.h"
#include "tests/support/judging_rig.h"

#define polygon_with(rig, ...) write_polygon(problem_path(rig, ""), (PolygonParts){__VA_ARGS__})
#define SUM "print(sum(map(int, input().split())))\n"
#define FOR(user) \
    "><stages><stage name='compile'/></stages><assets><asset name='" user "'/></assets></file>"
#define INTERACTOR(runs) "<interactor><source path='files/i.py'/>" runs "</interactor>"

static void replace_in_xml(Rig *rig, const char *old, const char *new)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(problem_path(rig, "problem.xml"), &text, NULL, NULL));
    g_autoptr(GString) xml = g_string_new(text);
    assert_int_equal(g_string_replace(xml, old, new, 0), 1);
    problem_has(rig, "problem.xml", xml->str);
}

static void use_cpp_checker(Rig *rig, const char *source)
{
    replace_in_xml(rig, "check.py' type='python.3'", "check.cpp' type='cpp.g++17'");
    problem_has(rig, "files/check.cpp", source);
}

static void points_on_a_test_worth_nothing_do_not_win_its_group(void **state)
{
    polygon_with(*state, .tests = "<test group='a' points='0'/>",
                 .testset = "<groups><group name='a' points='30' points-policy='complete-group'/>"
                            "</groups>");
    problem_has(*state, "files/check.py",
                "import sys\nout = open(sys.argv[2]).read().strip()\n"
                "print('points', {'3': 30, '4': 5}.get(out, 0)); sys.exit(7)");
    assert_json(judge_python(*state, "print(5)"), "score", "0");
    assert_json(judge_python(*state, "print(4)"), "score", "0");
    assert_json(judge_python(*state, SUM), "score", "30");
}

static void only_a_checker_whose_testlib_takes_them_gets_the_testset_and_group(void **state)
{
    polygon_with(*state, .tests = "<test group='big'/>", .assets = INTERACTOR(""),
                 .resources = "<file path='files/testlib.h' type='h.g++'/>");
    problem_has(*state, "files/i.py",
                "import sys\nassert len(sys.argv) == 4\nprint(1, 2, flush=True)\n"
                "open(sys.argv[2], 'w').write(input())",
                "files/testlib.h", "// checker.setTestset(argv[++i]);");
    use_cpp_checker(*state, "#include \"testlib.h\"\n#include <cstdio>\n"
                            "int main(int n, char **a) { printf(\"%d\", n - 1);\n"
                            "for (int i = 4; i < n; i++) printf(\" %s\", a[i]); return 1; }");
    assert_json(judge_python(*state, SUM), "tests.0.message", "7 --testset tests --group big");
    problem_has(*state, "files/testlib.h", "// validator.setTestset(argv[++i]);");
    assert_json(judge_python(*state, SUM), "tests.0.message", "3");
}

static void resources_reach_the_checker_when_it_is_built_and_when_it_runs(void **state)
{
    polygon_with(*state, .resources = "<file path='files/a.inc'/><file path='files/table.txt'/>"
                                      "<file path='files/other.cpp' type='cpp.g++17'/>"
                                      "<file path='files/deep.h' location='lib/deep.h'/>"
                                      "<file path='files/linked.cpp'" FOR("checker"));
    problem_has(*state, "files/a.inc", "int a = 1;", "files/table.txt", "1", "files/other.cpp",
                "int main() {}", "files/deep.h", "int linked();", "files/linked.cpp",
                "int linked() { return 1; }");
    use_cpp_checker(*state, "#include <fstream>\n#include \"a.inc\"\n#include \"lib/deep.h\"\n"
                            "int main(int, char **v) { int t = 0, out = 0;\n"
                            "std::ifstream(\"table.txt\") >> t; std::ifstream(v[2]) >> out;\n"
                            "return out != a + t + linked(); }");
    assert_json(judge_python(*state, SUM), "verdict", "AC");
}

static void a_source_that_the_checker_includes_is_not_compiled_twice(void **state)
{
    polygon_with(*state, .resources = "<file path='files/lib.cpp' type='cpp.g++17'/>");
    problem_has(*state, "files/lib.cpp", "int three() { return 3; }");
    use_cpp_checker(*state, "#include <fstream>\n#include \"lib.cpp\"\n"
                            "int main(int, char **v) { int out = 0; std::ifstream(v[2]) >> out;\n"
                            "return out != three(); }");
    assert_json(judge_python(*state, SUM), "verdict", "AC");
}

static void a_generator_opens_a_data_resource_with_unix_line_ends(void **state)
{
    polygon_with(*state, .tests = "<test cmd='gen' method='generated'/>",
                 .resources = "<file path='files/numbers.txt'/>");
    assert_int_equal(remove(problem_path(*state, "tests/01")), 0);
    problem_has(*state, "files/numbers.txt", "20 22\r\n", "files/gen.py",
                "text = open('numbers.txt', newline='').read(); print(text, len(text))");
    problem_has(*state, "solutions/main.py", "print(sum(map(int, open(0).read().split())))");
    assert_json(judge_python(*state, "print(20 + 22 + 6)"), "verdict", "AC");
}

static void a_python_grader_of_any_name_imports_the_run_beside_a_java_grader(void **state)
{
    polygon_with(
        *state,
        .resources = "<file path='files/driver.py' for-types='python.*'" FOR(
            "solution") "<file path='files/Grader.java' for-types='java*'" FOR("solution") "<file "
                                                                                           "path='"
                                                                                           "files/"
                                                                                           "extra."
                                                                                           "txt' "
                                                                                           "for-"
                                                                                           "types='"
                                                                                           "*'" FOR(
                                                                                               "sol"
                                                                                               "uti"
                                                                                               "o"
                                                                                               "n"));
    problem_has(*state, "tests/01.a", "3\n", "files/extra.txt", "1 2", "solutions/main.py",
                "def add(a, b): return a + b", "files/driver.py",
                "import solution\nprint(solution.add(*map(int, open('extra.txt').read().split())))",
                "files/Grader.java",
                "public class Grader { public static void main(String[] a) {"
                "System.out.print(Adder.add(1, 2) + \"\\n\"); } }");
    assert_json(judge_python(*state, "def add(a, b): return a + b"), "verdict", "AC");
    skip_unless_full_run_has("javac");
    const char *java = rig_source(
        *state, "x.java", "public class Adder { static int add(int a, int b) { return a + b; } }");
    assert_json(judge_files(*state, java), "verdict", "AC");
}

#define DOUBLE "print(2 * int(input()))"

/* The interactor says the input's first number, and passes on one more than the reply. */
static void write_two_runs(Rig *rig, const char *judging, const char *interactor,
                           const char *answer)
{
    polygon_with(rig, .judging = judging, .assets = interactor);
    problem_has(rig, "solutions/main.py", DOUBLE, "tests/01.a", answer, "files/i.py",
                "import sys\nprint(open(sys.argv[1]).read().split()[0], flush=True)\n"
                "print(int(input()) + 1, file=open(sys.argv[2], 'w'))");
}

static void without_runs_only_the_first_of_two_is_interactive(void **state)
{
    write_two_runs(*state, "run-count='2'", INTERACTOR(""), "6\n");
    assert_json(submit_files(*state, rig_source(*state, "b.py", DOUBLE)), "runs.0.verdict", "AC");
}

static void with_runs_or_with_the_tag_alone_both_are(void **state)
{
    write_two_runs(*state, "run-count='2'", INTERACTOR("<runs><run>1</run><run>2</run></runs>"),
                   "7\n");
    assert_json(judge_python(*state, DOUBLE), "verdict", "AC");
    write_two_runs(*state, "", INTERACTOR(""), "7\n");
    replace_in_xml(*state, "</problem>", "<tags><tag value='run-twice'/></tags></problem>");
    assert_json(judge_python(*state, DOUBLE), "verdict", "AC");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(points_on_a_test_worth_nothing_do_not_win_its_group),
        rig_test(only_a_checker_whose_testlib_takes_them_gets_the_testset_and_group),
        rig_test(resources_reach_the_checker_when_it_is_built_and_when_it_runs),
        rig_test(a_source_that_the_checker_includes_is_not_compiled_twice),
        rig_test(a_generator_opens_a_data_resource_with_unix_line_ends),
        rig_test(a_python_grader_of_any_name_imports_the_run_beside_a_java_grader),
        rig_test(without_runs_only_the_first_of_two_is_interactive),
        rig_test(with_runs_or_with_the_tag_alone_both_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
