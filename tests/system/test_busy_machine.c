/* Time that other programs take is never a job's. The load is short, and stays on one core. */
#include "shared/problem/problem.h"
#include "tests/support/judging_rig.h"
#include "tests/support/sandbox_rig.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define busy_test(test) cmocka_unit_test_setup_teardown(test, rig_setup, end_load)
#define LIMIT "limits: {time_limit: 0.35}\n"
#define LIMIT_MS 350
#define MAX_LOAD_S 30

static pid_t rivals[12];

static void start_load(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        rivals[i] = fork();
        if (rivals[i] != 0)
            continue;
        prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
        setsid();
        alarm(MAX_LOAD_S);
        for (;;)
            continue;
    }
}

static int end_load(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        if (rivals[i] > 0 && kill(rivals[i], SIGKILL) == 0)
            waitpid(rivals[i], NULL, 0);
        rivals[i] = 0;
    }
    return rig_teardown(state);
}

static long wall_ms_of(Ran ran)
{
    return strtol(json_at(ran.json, "tests.0.wall_ms"), NULL, 10);
}

/* It is first judged on an easy test, so that nothing is compiled under the load. */
static Ran judge_under_load(Rig *rig, const char *source, const char *easy, const char *input)
{
    problem_has(rig, "tests/1.in", easy, "tests/1.ans", "ok\n");
    assert_json(judge_files(rig, source), "verdict", "AC");
    problem_has(rig, "tests/1.in", input);
    start_load();
    return judge_files(rig, source);
}

static void a_solution_within_its_limit_is_accepted(void **state)
{
    problem_has(*state, "problem.yaml", LIMIT);
    Ran ran = judge_under_load(*state, PUPPET_PATH, "say", "burn:300 say");
    assert_json(ran, "verdict", "AC");
    assert_true(wall_ms_of(ran) > wall_limit_ms(LIMIT_MS));
}

static void a_sleeper_still_ends_at_its_wall_limit(void **state)
{
    problem_has(*state, "problem.yaml", "limits: {time_limit: 0.1}");
    Ran ran = judge_under_load(*state, PUPPET_PATH, "say", "sleep");
    assert_json(ran, "verdict", "TLE");
    assert_in_range(wall_ms_of(ran), wall_limit_ms(100), 2 * wall_limit_ms(100));
}

static void a_program_is_not_charged_for_its_interactors_delay(void **state)
{
    g_autofree char *puppet = NULL;
    assert_true(g_file_get_contents(PUPPET_PATH, &puppet, NULL, NULL));
    problem_has(*state, "problem.yaml", LIMIT "type: interactive\n", "output_validator/puppet.c",
                puppet);
    Ran ran = judge_under_load(*state, PUPPET_PATH, "hear say|say hear exit:42",
                               "hear say|burn:300 say hear exit:42");
    assert_json(ran, "verdict", "AC");
    assert_true(wall_ms_of(ran) > wall_limit_ms(LIMIT_MS));
}

static const char timing_runner[] =
    "import json, subprocess, sys, time\n"
    "start = time.monotonic()\n"
    "subprocess.run([sys.argv[-1]], input=open('cases/' + sys.argv[-2], 'rb').read(),\n"
    "               capture_output=True)\n"
    "spent = time.monotonic() - start\n"
    "is_fine = sys.argv[-2] != 'strict' or spent < 1\n"
    "print(json.dumps({'passed': is_fine, 'time': spent, 'verdict': '' if is_fine else 'TLE'}))\n";

static void a_runners_clock_does_not_count_against_a_team(void **state)
{
    Rig *rig = *state;
    g_autofree char *make = g_find_program_in_path("make");
    skip_unless(make != NULL, "it needs make");
    problem_has(rig, "problem.yaml",
                "runner: runner.py\ntarget: puppet\nfiles: [puppet.c, {name: Makefile, default: "
                "usual.mk}]\ncases: [easy, strict]\nfailed_case_seconds: 1\n",
                "runner.py", timing_runner, "usual.mk", "puppet: puppet.c\n", "cases/easy",
                "burn:150", "cases/strict", "burn:150");
    assert_json(judge_files(rig, PUPPET_PATH), "tests.0.verdict", "AC");
    start_load();

    Ran ran = judge_files(rig, PUPPET_PATH);

    assert_json(ran, "tests.0.verdict", "AC");
    assert_in_range(wall_ms_of(ran), 100, 999);
    assert_json(ran, "verdict", "JE");
    assert_contains(json_at(ran.json, "error"), "too busy");
}

static SandboxResult run_tool(const char *script, int64_t max_delay_ms)
{
    SandboxConfig config = {AGON_BIN_DIR "/agon-sandbox", .layers = SANDBOX_LAYERS_ALL, .cpu = -1};
    SandboxJob job = rig_job(SANDBOX_PROFILE_TOOL, WORDS("sh", "-c", script));
    job.envp = NULL;
    job.limits.wall_ms = 1000;
    job.max_delay_ms = max_delay_ms;
    SandboxError error = {""};
    SandboxResult result = {0};
    SandboxSlot *slot = sandbox_open(&config, &error);
    assert_true(slot && sandbox_run(slot, &job, &result, &error));
    sandbox_close(slot);
    return result;
}

static void a_tool_of_many_processes_is_not_charged_either(void **state)
{
    start_load();
    SandboxResult result = run_tool("for i in $(seq 200); do /bin/true; done", 20 * MS_PER_S);
    assert_int_equal(result.ending, SANDBOX_EXITED);
    assert_true(result.delay_us > result.wall_us / 2);
}

static void a_delay_beyond_all_patience_is_no_verdict(void **state)
{
    start_load();
    assert_int_equal(run_tool("while :; do :; done", 500).ending, SANDBOX_DELAYED);
}

static void a_programs_own_threads_earn_it_no_time(void **state)
{
    problem_has(*state, "problem.yaml", "limits: {time_limit: 0.5}", "tests/1.in",
                "burn-in-many:10 sleep", "tests/1.ans", "ok");
    Ran ran = judge_files(*state, PUPPET_PATH);
    assert_json(ran, "verdict", "TLE");
    /* The threads wait for 8 s or more in all. */
    assert_in_range(wall_ms_of(ran), wall_limit_ms(500), 2 * wall_limit_ms(500));
}

int main(void)
{
    cpu_set_t one_core = {0};
    CPU_SET(sched_getcpu(), &one_core);
    sched_setaffinity(0, sizeof one_core, &one_core);
    const struct CMUnitTest tests[] = {
        busy_test(a_solution_within_its_limit_is_accepted),
        busy_test(a_sleeper_still_ends_at_its_wall_limit),
        busy_test(a_program_is_not_charged_for_its_interactors_delay),
        busy_test(a_runners_clock_does_not_count_against_a_team),
        busy_test(a_tool_of_many_processes_is_not_charged_either),
        busy_test(a_delay_beyond_all_patience_is_no_verdict),
        busy_test(a_programs_own_threads_earn_it_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
