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

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(c_and_cpp_each_take_their_own_library),
        rig_test(a_source_that_the_grader_includes_is_not_compiled_twice),
        rig_test(a_source_that_the_grader_may_not_include_is_compiled),
        rig_test(a_language_chosen_by_hand_takes_an_ending_in_the_other_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
