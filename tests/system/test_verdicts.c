/* Time, memory and output files, as the verdicts that they lead to. */
#include "shared/problem/problem.h"
#include "tests/support/judging_rig.h"

#include <stdlib.h>
#include <unistd.h>

#define SCORED "points: 100\n"
#define ONE_TEST "tests/1.in", "say\n", "tests/1.ans", "ok\n"

static long number_at(Ran ran, const char *path)
{
    return strtol(json_at(ran.json, path), NULL, 10);
}

static void each_way_to_fail_has_its_verdict_and_the_next_test_is_normal(void **state)
{
    static const Scene scenes[] = {
        {"touch:800 say", "MLE", "memory limit of 64 MiB"},
        {"say abort", "RTE", "signal 6"},
        {"say exit:3", "RTE", "status 3"},
        {"flood:1", "OLE", "output limit"},
        {"files:1000 say", "OLE", "files"},
        {"processes:200 say", "SV", "forbidden system call"},
        {"say say", "WA", "expected the end of the output"},
        {"touch:40 say", "AC", NULL},
    };
    problem_has(*state, "problem.yaml", SCORED "limits: {time_limit: 5, memory: 64}");
    play(*state, scenes, 1);
}

static void processes_share_the_limits_where_they_are_allowed(void **state)
{
    static const Scene scenes[] = {
        {"fork touch:150 sleep", "MLE", NULL},
        {"processes:200 sleep", "RTE", "threads and processes"},
        {"processes:3 say", "AC", NULL},
    };
    problem_has(*state, "problem.yaml",
                SCORED "limits: {time_limit: 9, memory: 256, processes: 4}");
    play(*state, scenes, 1);
}

static void a_growing_container_is_out_of_memory(void **state)
{
    Rig *rig = *state;
    problem_has(rig, ONE_TEST, "problem.yaml", "limits: {time_limit: 9, memory: 64}");
    const char *vector = rig_source(
        rig, "a.cpp",
        "#include <vector>\nint main() { std::vector<long> v; for (;;) v.push_back(1); }");
    assert_json(judge_files(rig, vector), "verdict", "MLE");
    assert_json(judge_python(rig, "v = []\nwhile True: v.append([0] * 999)"), "verdict", "MLE");
}

static void an_exhausted_java_heap_is_out_of_memory(void **state)
{
    skip_unless(is_full_test_run(), "it needs Java, and ./run test --all");
    Rig *rig = *state;
    problem_has(rig, ONE_TEST, "problem.yaml", "limits: {time_limit: 20, memory: 64}");
    const char *source = rig_source(
        rig, "A.java",
        "class A { public static void main(String[] a) {\n"
        "var v = new java.util.ArrayList<long[]>(); for (;;) v.add(new long[9999]); } }");
    assert_json(judge_files(rig, source), "verdict", "MLE");
}

static void a_large_input_is_streamed_for_free_from_a_cold_or_a_warm_cache(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "tests/1.in", "drain say\n", "tests/1.ans", "ok", "problem.yaml",
                "limits: {time_limit: 20, memory: 32}");
    /* A hole has no pages until it is first read. */
    assert_int_equal(truncate(problem_path(rig, "tests/1.in"), 200 * MIB), 0);
    assert_json(judge_files(rig, PUPPET_PATH), "verdict", "AC");
    assert_json(judge_files(rig, PUPPET_PATH), "verdict", "AC");
}

static void processor_time_decides_and_threads_add_up(void **state)
{
    static const Scene scenes[] = {
        {"burn:1300 say", "AC", NULL},
        {"burn:1700 say", "TLE", "time limit of 1.5 s"},
        {"burn-twice:850 say", "TLE", "time limit of 1.5 s"},
    };
    problem_has(*state, "problem.yaml", SCORED "limits: {time_limit: 1.5}");
    Ran ran = play(*state, scenes, 1);
    assert_lacks(json_at(ran.json, "tests.1.message"), "run twice");
}

static void a_sleeper_ends_at_the_wall_limit_with_both_times(void **state)
{
    static const Scene scenes[] = {{"sleep", "TLE", "by the wall clock"}};
    problem_has(*state, "problem.yaml", SCORED "limits: {time_limit: 0.1}");
    Ran ran = play(*state, scenes, 1);
    assert_in_range(number_at(ran, "tests.0.cpu_ms"), 0, 99);
    assert_true(number_at(ran, "tests.0.wall_ms") >= wall_limit_ms(100));
}

static void a_narrow_miss_is_run_again_and_the_second_run_stands(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", SCORED "limits: {time_limit: 0.1}");
    for (int i = 0; i < 48; i++) {
        g_autofree char *input = g_strdup_printf("tests/%d.in", i);
        g_autofree char *answer = g_strdup_printf("tests/%d.ans", i);
        problem_has(rig, input, "maybe-burn:102 say", answer, "ok");
    }

    Ran ran = judge_files(rig, PUPPET_PATH, "--slots=2");

    /* Each comes of a quarter of the tests, so one is absent twice in a million runs. */
    assert_contains(ran.out, "\"run twice: 0.1");
    assert_contains(ran.out, "time limit of 0.1 s; run twice: 0.1");
}

static void an_output_file_counts_only_if_it_is_a_regular_file(void **state)
{
    static const Scene scenes[] = {
        {"write-file", "AC", NULL},
        {"say", "WA", "no regular file output.txt"},
        {"link-file", "WA", "no regular file"},
        {"link-out", "WA", "no regular file"},
        {"fifo", "WA", "no regular file"},
        {"folder", "WA", "no regular file"},
        {"write-file abort", "RTE", NULL},
    };
    problem_has(*state, "problem.yaml",
                SCORED "limits: {time_limit: 5}\ninput_file: input.txt\noutput_file: output.txt");
    play(*state, scenes, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(each_way_to_fail_has_its_verdict_and_the_next_test_is_normal),
        rig_test(processes_share_the_limits_where_they_are_allowed),
        rig_test(a_growing_container_is_out_of_memory),
        rig_test(an_exhausted_java_heap_is_out_of_memory),
        rig_test(a_large_input_is_streamed_for_free_from_a_cold_or_a_warm_cache),
        rig_test(processor_time_decides_and_threads_add_up),
        rig_test(a_sleeper_ends_at_the_wall_limit_with_both_times),
        rig_test(a_narrow_miss_is_run_again_and_the_second_run_stands),
        rig_test(an_output_file_counts_only_if_it_is_a_regular_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
