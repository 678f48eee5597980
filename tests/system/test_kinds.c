/* The kinds of problem but for interactive ones, by `agon judge` and in a contest. */
#include "tester/slots/cores.h"
#include "tests/support/judge_rig.h"
#include "tests/support/judging_rig.h"

#define LIMITS "limits: {time_limit: 10}\n"
#define NEW_FORMAT "problem_format_version: 2025-09\n"
#define PAIR(stem, input, answer) stem ".in", input, stem ".ans", answer
#define DOUBLER "print(2 * int(input()))"

static void assert_run(Ran ran, const char *verdict, const char *score)
{
    assert_json(ran, "runs.0.verdict", verdict);
    assert_json(ran, "runs.0.score", score);
}

static void named_files_take_the_place_of_the_streams(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml",
                LIMITS "input_file: in.txt\noutput_file: out.txt");
    assert_json(judge_python(rig, DOUBLER), "verdict", "RTE");
    const char *source =
        rig_source(rig, "b.py", "print(2 * int(open('in.txt').read()), file=open('out.txt', 'w'))");
    assert_run(submit_files(rig, source), "AC", "100");
}

static void a_grader_is_compiled_with_the_submission_and_cannot_be_replaced(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml",
                LIMITS "solution_file: twice\nlanguages: [c, python3]", "include/c/twice.h",
                "int twice(int);", "include/c/grader.c",
                "#include <stdio.h>\n#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); "
                "printf(\"%d\", twice(n)); }",
                "include/python3/grader.py", "import twice\nprint(twice.twice(int(input())))");
    assert_json(judge_python(rig, "def twice(n): return 2 * n"), "verdict", "AC");
    assert_json(judge_files(rig, rig_source(rig, "twice.py", "def twice(n): return 0"),
                            rig_source(rig, "grader.py", "print(6)")),
                "verdict", "WA");
    assert_contains(
        json_at(judge_files(rig, rig_source(rig, "b.cpp", "int x;")).json, "compiler_output"),
        "must be solved in c, python3");
    assert_run(
        submit_files(rig, rig_source(rig, "b.c",
                                     "#include \"twice.h\"\nint twice(int n) { return 2 * n; }")),
        "AC", "100");
}

static void a_graders_source_can_be_neither_included_nor_quoted_nor_read(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "", "1"), "problem.yaml", LIMITS, "include/c/shared.c",
                "static const int one = 1;", "include/c/grader.c",
                "int key = 0xCA9A47; int f(void);\n#include <stdio.h>\n#include \"shared.c\"\n"
                "int main() { printf(\"%d\", one * f()); }");
    static const char *const attempts[] = {"#define key 1\n#include \"grader.c\"\n",
                                           "#line 1 \"grader.c\"\nint x = y;\n",
                                           "asm(\".include \\\"grader.c\\\"\");\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
        Ran ran = judge_files(rig, rig_source(rig, "b.c", attempts[i]));
        assert_json(ran, "verdict", "CE");
        assert_lacks(ran.out, "key =");
    }
    assert_contains(judge_files(rig, rig_source(rig, "b.c", "int g;")).out, "grader.c:(");
    const char *reader = "#include <stdio.h>\nint f(void) { return !fopen(\"grader.c\", \"r\"); }";
    assert_json(judge_files(rig, rig_source(rig, "b.c", reader)), "verdict", "AC");
}

static void beside_a_library_of_the_jurys_the_teams_only_file_starts_the_program(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml", LIMITS, "include/python3/lib.py",
                "def twice(n): return 2 * n");
    assert_json(judge_python(rig, "import lib\nprint(lib.twice(int(input())))"), "verdict", "AC");
    assert_json(
        judge_files(rig, rig_source(rig, "a.py", DOUBLER), rig_source(rig, "b.py", DOUBLER)),
        "verdict", "CE");
}

static void a_main_method_in_a_library_of_the_jurys_does_not_start_the_program(void **state)
{
    skip_unless_full_run_has("javac");
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml", LIMITS, "include/java/Lib.java",
                "class Lib { static int six = 6; public static void main(String[] a) {} }");
    const char *source =
        "class Own { public static void main(String[] a) { System.out.println(Lib.six); } }";
    assert_json(judge_files(rig, rig_source(rig, "a.java", source)), "verdict", "AC");
}

static void a_test_may_have_arguments_and_files_and_constants_are_filled_in(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml",
                NEW_FORMAT LIMITS "constants: {n: 5, m: {value: 1, word: one}}",
                PAIR("data/secret/1", "", "5 near one {{x}}"), "data/secret/1.files/a/b.txt",
                "near", "data/secret/test_group.yaml", "args:\n- {{n}}", "include/default/c.txt",
                "{{m.word}} {{x}}");
    const char *source =
        rig_source(rig, "b.py",
                   "import sys\nprint(sys.argv[1], open('a/b.txt').read(), open('c.txt').read())");
    assert_run(submit_files(rig, source), "AC", "100");
}

/* It feeds each output back until one reaches the answer, and keeps a diary of the passes. */
#define PASSING_VALIDATOR                                     \
    "#!/bin/sh\nread n; echo saw $n >> $3/judgemessage.txt\n" \
    "[ $n -lt $(cat $2) ] && echo $n > $3/nextpass.in\n[ $n -le $(cat $2) ] && exit 42; exit 43\n"

static void a_validator_asks_for_further_passes_and_keeps_its_notes(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml",
                NEW_FORMAT
                "type: [multi-pass, scoring]\nlimits: {time_limit: 10, validation_passes: 3}",
                "output_validator/run", PASSING_VALIDATOR, PAIR("data/secret/1", "1", "8"),
                PAIR("data/secret/2", "1", "3"));
    Ran ran = judge_python(rig, DOUBLER);
    assert_json(ran, "tests.0.message", "saw 2\nsaw 4\nsaw 8");
    assert_json(ran, "tests.1.message", "pass 2: saw 2\nsaw 4");
    assert_contains(json_at(judge_python(rig, "print(1)").json, "error"),
                    "asked for more than 3 passes");
    /* Nothing of one pass is left for the next. */
    const char *source = rig_source(rig, "b.py", "open('mark', 'x')\n" DOUBLER);
    assert_run(submit_files(rig, source), "WA", "50");
}

static void outputs_are_matched_to_tests_by_name(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", "type: output-only\npoints: 40", PAIR("tests/sample", "", "0"),
                PAIR("tests/01", "", "1"), PAIR("tests/02", "", "2"), PAIR("tests/03", "", "3"),
                PAIR("tests/10", "", "10"));
    Ran ran = judge_files(rig, rig_source(rig, "01.out", "1"), rig_source(rig, "Output_2.txt", "2"),
                          rig_source(rig, "10", "9"), rig_source(rig, "notes.txt", "3"));
    assert_string_equal(verdicts_of(ran), "AC AC WA WA");
    assert_json(ran, "tests.2.message", "the submission has no file for this test");
    assert_contains(json_at(ran.json, "compiler_output"),
                    "notes.txt is not the output of any test");
    assert_json(judge_python(rig, "print(1)"), "verdict", "CE");
    assert_run(submit_files(rig, rig_source(rig, "1.out", "1"), rig_source(rig, "3.out", "3"),
                            rig_source(rig, "10.out", "10")),
               "WA", "30");
}

static void subtasks_show_in_the_text_and_a_failed_need_skips_one(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/a1", "1", "2"), PAIR("tests/b1", "1", "3"),
                PAIR("tests/b2", "1", "2"), PAIR("tests/c1", "1", "2"), "problem.yaml",
                LIMITS
                "subtasks:\n- {points: 10, tests: a*}\n- {points: 30, tests: b*, scoring: sum}\n"
                "- {name: large, points: 60, tests: c*, needs: [1, 2]}");
    Ran ran = agon(rig, NULL, "judge", problem_path(rig, ""), rig_source(rig, "b.py", DOUBLER));
    assert_status(ran, 1);
    assert_contains(
        ran.out,
        "Subtask 1: 10 of 10\nSubtask 2: 15 of 30\nSubtask large: 0 of 60\nScore: 25 of 100\nWA");
    assert_lacks(ran.out, "c1");
}

static void a_custom_grader_scores_a_group(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", LIMITS "type: scoring", PAIR("data/secret/1", "1", "2"),
                PAIR("data/secret/2", "1", "3"), PAIR("data/secret/3", "2", "4"),
                "data/secret/testdata.yaml",
                "grading: custom\ngrader_flags: 7\non_reject: continue\naccept_score: 1.5",
                "graders/g.py", "print('splendid')");
    assert_contains(json_at(judge_python(rig, DOUBLER).json, "error"),
                    "the grader printed \"splendid\"");
    problem_has(rig, "graders/g.py",
                "import sys\nassert sys.stdin.read() == 'AC 1.5\\nWA 0\\nAC 1.5\\n'\nprint('AC', 3 "
                "* int(sys.argv[1]))");
    assert_json(judge_python(rig, DOUBLER), "score", "21");
    assert_run(submit_files(rig, rig_source(rig, "b.py", DOUBLER)), "WA", "21");
}

/* A case holds a word for the program and the number that it must write. */
static const char runner[] =
    "import json, os, subprocess, sys, tempfile\n"
    "case, program = sys.argv[-2:]\n"
    "word, answer = open(f'cases/{case}').read().split()\n"
    "output = tempfile.mkdtemp() + '/out.txt'\n"
    "ran = subprocess.run([os.path.realpath(program), word, f'cases/{case}', output], input=b'7',\n"
    "                     env={'FACTOR': '3'}, capture_output=True)\n"
    "found = open(output).read() if os.path.exists(output) else 'nothing'\n"
    "is_fine = ran.returncode == 0 and found == answer and '--debug' not in sys.argv\n"
    "verdict = 'runtime error' if ran.returncode else 'accepted' if is_fine else 'wrong answer'\n"
    "print(json.dumps({'passed': is_fine, 'time': 1.25, 'verdict': verdict,\n"
    "                  'details': f'{ran.returncode} {found} {ran.stdout.decode()}'}))\n";

static const char homework[] =
    "#define _GNU_SOURCE\n#include <sched.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
    "<string.h>\n"
    "#include <sys/wait.h>\n#include <unistd.h>\n"
    "int main(int argc, char **argv) {\n"
    "    int n = 0; char word[99]; cpu_set_t cpus;\n"
    "    scanf(\"%d\", &n); fscanf(fopen(argv[2], \"r\"), \"%s\", word);\n"
    "    if (fork()) { wait(&n); if (*word == 'a') abort(); return 0; }\n"
    "    n *= atoi(getenv(\"FACTOR\"));\n"
    "    if (*word == 'p') n = !!fopen(\"cases/01\", \"r\") + !!fopen(\"../program/cases/01\", "
    "\"r\");\n"
    "    if (*word == 'f') printf(\"{\\\"passed\\\": true, \\\"time\\\": 0}\");\n"
    "    if (*word == 'c') n = sched_getaffinity(0, sizeof cpus, &cpus) + CPU_COUNT(&cpus);\n"
    "    while (*word == 'm') *(volatile char *)malloc(4096) = 1;\n"
    "    fprintf(fopen(argv[3], \"w\"), \"%d\", n);\n"
    "}\n";

static void make_runner_problem(Rig *rig, const char *more_keys)
{
    g_autofree char *tool = g_find_program_in_path("make");
    skip_unless(tool != NULL, "it needs make");
    g_autofree char *yaml =
        g_strconcat("runner: runner.py\ntarget: hw\nfailed_case_seconds: 30\nlimits: {memory: 64}\n"
                    "files: [hw.c, {name: Makefile, default: usual.mk}]\n",
                    more_keys, NULL);
    problem_has(rig, "problem.yaml", yaml, "runner.py", runner, "usual.mk",
                "hw: hw.c\n\tcc -o hw hw.c\n", "cases/01", "work 21", "cases/02", "peek 0",
                "cases/03", "forge 5", "cases/04", "abort 21", "cases/05", "memory 21", "cases/06",
                "cores 2");
}

static void a_runner_judges_a_program_that_cannot_see_or_fool_it(void **state)
{
    Rig *rig = *state;
    make_runner_problem(rig, "cases: ['[01-05]']");
    Ran ran = judge_files(rig, rig_source(rig, "hw.c", homework));
    assert_string_equal(verdicts_of(ran), "AC AC WA RTE MLE");
    assert_json(ran, "score", "2");
    assert_json(ran, "tests.0.wall_ms", "1250");
    assert_json(ran, "tests.2.message", "wrong answer: 0 21 {\"passed\": true, \"time\": 0}");
    assert_contains(json_at(ran.json, "tests.3.message"), "runtime error: -6");
}

static void a_project_needs_its_files_and_may_replace_the_defaults(void **state)
{
    Rig *rig = *state;
    make_runner_problem(rig, "cases: ['01']");
    assert_json(judge_python(rig, "pass"), "compiler_output",
                "The submission needs a file called hw.c.");
    Ran ran = judge_files(rig, rig_source(rig, "hw.c", homework),
                          rig_source(rig, "Makefile", "hw:\n\t@echo idle\n"));
    assert_json(ran, "compiler_output", "idle\nThe build made no program called hw.");
    problem_has(rig, "runner.py", "raise SystemExit('no data')");
    assert_json(judge_files(rig, rig_source(rig, "hw.c", homework)), "error",
                "the runner exited with status 1: no data");
}

static void a_case_gets_the_cores_that_the_problem_names(void **state)
{
    skip_unless(cores_count() >= 2, "it needs two cores");
    Rig *rig = *state;
    make_runner_problem(rig, "cases: ['06', '06', '06']\ncores: 2");
    assert_string_equal(
        verdicts_of(judge_files(rig, rig_source(rig, "hw.c", homework), "--slots=2")), "AC AC AC");
}

static void only_the_jurys_rerun_passes_debug(void **state)
{
    Rig *rig = *state;
    make_runner_problem(rig, "cases: ['[01,02]']");
    assert_run(submit_files(rig, rig_source(rig, "hw.c", homework)), "AC", "2");
    assert_status(agon(rig, "admin", "jury", "rejudge", "run:1", "--apply", "--reason", "A look"),
                  0);
    await_json(rig, "admin", "runs.0.verdict", "WA", "runs");
}

static void a_teams_only_file_neither_replaces_the_jurys_entry_nor_is_replaced(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml", LIMITS);
    problem_has(rig, "include/c/main.c",
                "#include <stdio.h>\nint twice(int);\nint main() { printf(\"%d\", twice(3)); }",
                "include/python3/main.py", "print(0)", "include/pyton/main.py", "print(0)");
    assert_json(judge_files(rig, rig_source(rig, "main.c", "int twice(int n) { return 2 * n; }")),
                "verdict", "AC");
    assert_json(judge_files(rig, rig_source(rig, "Main.py", DOUBLER)), "verdict", "WA");
    Ran ran = judge_files(rig, rig_source(rig, "grader.py", DOUBLER));
    assert_json(ran, "verdict", "WA");
    assert_contains(ran.err, "include/pyton: this is not used");
    assert_json(
        judge_files(rig, rig_source(rig, "grader.py", DOUBLER), rig_source(rig, "b.py", "pass")),
        "verdict", "CE");
}

static void an_output_may_be_named_after_an_input_called_input(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", "type: output-only\npoints: 2", PAIR("tests/input1", "", "1"),
                PAIR("tests/input2", "", "2"));
    assert_string_equal(verdicts_of(judge_files(rig, rig_source(rig, "input1.out", "1"),
                                                rig_source(rig, "input2.txt", "2"))),
                        "AC WA");
}

static void a_runner_reads_its_cases_and_they_are_not_its_sources(void **state)
{
    Rig *rig = *state;
    make_runner_problem(rig, "cases: ['01']");
    problem_has(rig, "cases/main.py", "print(", "cases/gen.c", "int main() {}");
    const char *source = rig_source(rig, "hw.c", homework);
    assert_json(judge_files(rig, source), "verdict", "AC");
    problem_has(rig, "problem.yaml",
                "runner: runner.c\ntarget: hw\nfailed_case_seconds: 30\ncases: ['01']\n"
                "files: [hw.c, {name: Makefile, default: usual.mk}]",
                "runner.c",
                "#include <stdio.h>\nint main() { if (fopen(\"cases/01\", \"r\"))\n"
                "    puts(\"{\\\"passed\\\": true, \\\"time\\\": 0}\"); }");
    assert_json(judge_files(rig, source), "verdict", "AC");
}

static void a_case_that_waits_is_stopped_soon_after_the_time_limit(void **state)
{
    Rig *rig = *state;
    make_runner_problem(rig, "");
    problem_has(rig, "problem.yaml",
                "runner: runner.py\ntarget: hw\nfailed_case_seconds: 0.5\ncases: ['01']\n"
                "files: [hw.c, {name: Makefile, default: usual.mk}]");
    Ran ran =
        judge_files(rig, rig_source(rig, "hw.c", "#include <unistd.h>\nint main() { pause(); }"));
    assert_json(ran, "tests.0.message",
                "the program went past the time limit of 0.55 s by the wall clock");
}

static void a_project_with_a_ninja_file_is_built_by_ninja(void **state)
{
    g_autofree char *tool = g_find_program_in_path("ninja");
    skip_unless(tool != NULL, "it needs ninja");
    Rig *rig = *state;
    problem_has(rig, "problem.yaml",
                "runner: runner.py\ntarget: hw\nfailed_case_seconds: 30\ncases: ['01']\n"
                "files: [hw.c, {name: build.ninja, default: usual.ninja}]");
    problem_has(rig, "runner.py", runner, "cases/01", "work 21", "usual.ninja",
                "rule cc\n  command = cc -o $out $in\nbuild hw: cc hw.c\n");
    assert_json(judge_files(rig, rig_source(rig, "hw.c", homework)), "verdict", "AC");
}

static void a_program_that_is_killed_is_run_once_more(void **state)
{
    problem_has(*state, PAIR("tests/1", "3", "6"), "problem.yaml", LIMITS);
    Ran ran = judge_python(*state, "import signal\nsignal.raise_signal(signal.SIGKILL)");
    assert_json(ran, "verdict", "RTE");
    assert_contains(json_at(ran.json, "tests.0.message"), "run twice");
}

static void a_languages_time_factor_changes_a_verdict(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PAIR("tests/1", "3", "6"), "problem.yaml", "limits: {time_limit: 0.2}");
    const char *slow = "import time\nwhile time.process_time() < 0.3: pass\n" DOUBLER;
    rig_write(rig, "languages.yaml", "python3: {time_factor: 1}");
    assert_json(judge_python(rig, slow), "verdict", "TLE");
    rig_write(rig, "languages.yaml", "python3: {time_factor: 10}");
    assert_json(judge_python(rig, slow), "verdict", "AC");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(named_files_take_the_place_of_the_streams),
        rig_test(a_grader_is_compiled_with_the_submission_and_cannot_be_replaced),
        rig_test(a_graders_source_can_be_neither_included_nor_quoted_nor_read),
        rig_test(beside_a_library_of_the_jurys_the_teams_only_file_starts_the_program),
        rig_test(a_main_method_in_a_library_of_the_jurys_does_not_start_the_program),
        rig_test(a_test_may_have_arguments_and_files_and_constants_are_filled_in),
        rig_test(a_validator_asks_for_further_passes_and_keeps_its_notes),
        rig_test(outputs_are_matched_to_tests_by_name),
        rig_test(subtasks_show_in_the_text_and_a_failed_need_skips_one),
        rig_test(a_custom_grader_scores_a_group),
        rig_test(a_runner_judges_a_program_that_cannot_see_or_fool_it),
        rig_test(a_project_needs_its_files_and_may_replace_the_defaults),
        rig_test(a_case_gets_the_cores_that_the_problem_names),
        rig_test(only_the_jurys_rerun_passes_debug),
        rig_test(a_teams_only_file_neither_replaces_the_jurys_entry_nor_is_replaced),
        rig_test(an_output_may_be_named_after_an_input_called_input),
        rig_test(a_runner_reads_its_cases_and_they_are_not_its_sources),
        rig_test(a_case_that_waits_is_stopped_soon_after_the_time_limit),
        rig_test(a_project_with_a_ninja_file_is_built_by_ninja),
        rig_test(a_program_that_is_killed_is_run_once_more),
        rig_test(a_languages_time_factor_changes_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
