/* Running: the sandbox, one test through everything, slots, and rejudging. */
#include "shared/base/files.h"
#include "tester/sandbox/sandbox.h"
#include "tests/bench/bench.h"

#include <sys/stat.h>

#define TRIVIAL "int main(void) { return 0; }\n"
#define RUNS_PER_ROUND 200
#define MANY_TESTS 2000

/* The sum, after so many milliseconds of processor time. */
#define BUSY_SUM                                                                                \
    "#include <stdio.h>\n#include <time.h>\n"                                                   \
    "int main(void) {\n"                                                                        \
    "    while (clock() < %uL * CLOCKS_PER_SEC / 1000) continue;\n"                             \
    "    long long a, b;\n"                                                                     \
    "    return scanf(\"%%lld %%lld\", &a, &b) != 2 || printf(\"%%lld\\n\", a + b) < 0;\n} // " \
    "%u\n"

typedef struct {
    const char *program;
    SandboxSlot *slot;
    SandboxJob job;
} Trivial;

static double spawn_bare(void *data)
{
    return bench_spawn_floor_ms(((const Trivial *)data)->program, RUNS_PER_ROUND);
}

static double run_in_slot(void *data)
{
    const Trivial *trivial = data;
    double start_ms = bench_now_ms();
    for (int i = 0; i < RUNS_PER_ROUND; i++) {
        SandboxResult result;
        SandboxError error;
        assert_true(sandbox_run(trivial->slot, &trivial->job, &result, &error));
        assert_int_equal(result.ending, SANDBOX_EXITED);
        assert_int_equal(result.exit_code, 0);
    }
    return (bench_now_ms() - start_ms) / RUNS_PER_ROUND;
}

#define SANDBOX_COMMAND(program)                                                 \
    AGON_BIN_DIR "/agon-sandbox", "--max_cpu_time=1000", "--max_real_time=2000", \
        "--max_memory=268435456", "--exe_path", program

static double run_command(void *data)
{
    return bench_run(NULL, SANDBOX_COMMAND(((const Trivial *)data)->program));
}

static double run_bubblewrap(void *data)
{
    return bench_run(NULL, "bwrap", "--unshare-all", "--ro-bind", "/", "/",
                     ((const Trivial *)data)->program);
}

static double run_isolate(void *data)
{
    g_autofree char *folder = g_path_get_dirname(((const Trivial *)data)->program);
    g_autofree char *mount = g_strconcat("--dir=/program=", folder, NULL);
    return bench_run(NULL, "isolate", "--silent", mount, "--run", "--", "/program/program");
}

void bench_sandbox(void **state)
{
    Trivial trivial = {.program = bench_compile(TRIVIAL, "-static")};
    g_autofree char *folder = g_path_get_dirname(trivial.program);
    chmod(folder, 0755);
    SandboxError error = {0};
    trivial.slot = sandbox_open(&(SandboxConfig){.helper_path = AGON_BIN_DIR "/agon-sandbox",
                                                 .layers = SANDBOX_LAYERS_ALL,
                                                 .cpu = -1},
                                &error);
    assert_string_equal(error.message, "");
    trivial.job = (SandboxJob){
        .limits = {1000, 2000, 256 * KIB, 0, MIB, MIB, 16, 16},
        .argv = (const char *[]){SANDBOX_PROGRAM_DIR "/program", NULL},
        .program_dir = folder,
        .stdin_fd = -1,
        .stdout_fd = -1,
        .stderr_fd = -1,
    };
    bench_race((Race){"One sandboxed run / vfork, exec and wait", 1.6, 21, run_in_slot, spawn_bare},
               &trivial);
    sandbox_close(trivial.slot);
    /* It exits with 0 even if it could not start the program. */
    bench_run(NULL, "sh", "-c", "\"$@\" | grep '\"result\": 0'", "sh",
              SANDBOX_COMMAND(trivial.program));
    bench_race((Race){"agon-sandbox / bwrap --unshare-all", 0.6, 201, run_command, run_bubblewrap},
               &trivial);
    g_autofree char *isolate = g_find_program_in_path("isolate");
    if (!isolate)
        return;
    bench_run(NULL, isolate, "--init");
    bench_race((Race){"agon-sandbox / isolate --run", 0, 201, run_command, run_isolate}, &trivial);
    bench_run(NULL, isolate, "--cleanup");
}

typedef struct {
    GStrv environment;
    const char *source;
    const char *floor_program;
} Judged;

static const char *write_busy_sum(Rig *rig, unsigned busy_ms, unsigned serial)
{
    g_autofree char *text = g_strdup_printf(BUSY_SUM, busy_ms, serial);
    return rig_source(rig, "a.c", text);
}

static double judge_on(const Judged *judged, const char *problem)
{
    return bench_run(judged->environment, AGON, "submit", judged->source, "--problem", problem,
                     "--wait");
}

static double judge_one_more_test(void *data)
{
    return (judge_on(data, "B") - judge_on(data, "A")) / (MANY_TESTS - 5);
}

static double spawn_floor(void *data)
{
    return bench_spawn_floor_ms(((const Judged *)data)->floor_program, MANY_TESTS);
}

static Client *serve(Rig *rig)
{
    rig_write(rig, "contest.yaml", "name: Bench\nruns_per_minute: 1000\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    return rig_connect(rig, "admin");
}

static void assert_all_accepted(Client *admin)
{
    const Wire__Update *seen = call_look(admin);
    for (size_t i = 0; i < seen->n_runs; i++)
        assert_int_equal(seen->runs[i]->verdict, VERDICT_AC);
}

void bench_tests(void **state)
{
    Rig *rig = *state;
    assert_true(folder_copy(scratch_path(rig_folder(rig), "problems/sum"),
                            scratch_path(rig_folder(rig), "problems/few"), NULL));
    bench_add_sum_tests(rig, MANY_TESTS);
    Client *admin = serve(rig);
    rig_add_tester(rig, NULL, 1);
    bench_await_warm(admin);
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    Judged judged = {environment, write_busy_sum(rig, 0, 0), bench_compile(TRIVIAL, "-static")};
    judge_on(&judged, "B");
    bench_race((Race){"One more test, through everything / vfork, exec and wait", 2.5, 7,
                      judge_one_more_test, spawn_floor},
               &judged);
    assert_all_accepted(admin);
}

typedef struct {
    Rig *rig;
    Client *admin;
    unsigned serial;
} Pair;

static double judge_without(Pair *pair, const char *tester)
{
    g_auto(GStrv) environment = rig_environment(pair->rig, "team01");
    Judged judged = {environment, write_busy_sum(pair->rig, 200, ++pair->serial), NULL};
    assert_status(agon(pair->rig, "admin", "jury", "drain", tester), 0);
    double taken_ms = judge_on(&judged, "A");
    assert_status(agon(pair->rig, "admin", "jury", "undrain", tester), 0);
    return taken_ms;
}

static double judge_on_two_slots(void *pair)
{
    return judge_without(pair, LOCAL_TESTER_LOGIN);
}

static double judge_on_one_slot(void *pair)
{
    return judge_without(pair, "tester1");
}

void bench_slots(void **state)
{
    Rig *rig = *state;
    bench_add_sum_tests(rig, 20);
    Pair pair = {rig, serve(rig), 0};
    rig_add_tester(rig, "tester1", 2);
    bench_await_warm(pair.admin);
    rig_add_tester(rig, LOCAL_TESTER_LOGIN, 1);
    await_look(pair.admin, seen->health->n_testers == 2);
    bench_await_warm(pair.admin);
    bench_race(
        (Race){"20 heavy tests on 2 slots / on 1", 0.555, 3, judge_on_two_slots, judge_on_one_slot},
        &pair);
    assert_all_accepted(pair.admin);
}

/* Of one test, on a slot that goes from each to the next. */
static double busy_test_ms(Rig *rig, const Judged *judged)
{
    enum { TEST_COUNT = 200 };
    const char *problem = scratch_path(rig_folder(rig), "problems/sum");
    bench_run(judged->environment, AGON, "judge", problem, judged->source, "--slots=1");
    double few_ms =
        bench_run(judged->environment, AGON, "judge", problem, judged->source, "--slots=1");
    bench_add_sum_tests(rig, TEST_COUNT + 5);
    return (bench_run(judged->environment, AGON, "judge", problem, judged->source, "--slots=1") -
            few_ms) /
           TEST_COUNT;
}

void bench_rejudge(void **state)
{
    enum { RUN_COUNT = 200, TEST_MS = 20 };
    Rig *rig = *state;
    Client *admin = serve(rig);
    rig_add_tester(rig, NULL, 1);
    bench_await_warm(admin);
    g_auto(GStrv) jury = rig_environment(rig, "admin");
    Judged judged = {jury, NULL, NULL};
    for (unsigned i = 0; i < RUN_COUNT; i++) {
        judged.source = write_busy_sum(rig, TEST_MS, i);
        judge_on(&judged, "A");
    }
    double taken_ms =
        bench_run(jury, AGON, "jury", "rejudge", "problem:A", "--apply", "--reason=Bench");
    /* One slot cannot be quicker than this unless runs were left out. */
    assert_true(taken_ms > RUN_COUNT * 5 * TEST_MS);
    double test_ms = busy_test_ms(rig, &judged);
    bench_pair("Rejudging 200 runs / their tests back to back", taken_ms, RUN_COUNT * 5 * test_ms,
               1.052);

    g_autoptr(GArray) idle_times = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < 11; i++)
        g_array_append_vals(idle_times, &(double){judge_on(&judged, "A")}, 1);
    double idle_ms = bench_quantile(idle_times, 0.5);
    call(admin, action_start_rejudge(admin->arena, "problem:A", "Bench"));
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < 21; i++) {
        g_usleep((gulong)(TEST_MS + i) * US_PER_MS);
        g_array_append_vals(waits, &(double){judge_on(&judged, "A") - idle_ms}, 1);
    }
    bench_pair("  a fresh run's wait meanwhile, p90 / one test", bench_quantile(waits, 0.9),
               test_ms, 1);
    assert_all_accepted(admin);
}
