/* Testers on machines that misbehave. Each runs from a folder of the test's own, with an
 * agon-sandbox beside it that the test controls. */
#include "shared/problem/problem.h"
#include "tests/support/judging_rig.h"
#include "tests/support/sandbox_rig.h"
#include "tests/system/machine/hindrance.h"

#include <stdlib.h>
#include <sys/stat.h>

#define machine_test(test) cmocka_unit_test_setup_teardown(test, rig_setup, stop_all)
#define REAL_SANDBOX "'" AGON_BIN_DIR "/agon-sandbox'"
/* In namespaces of its own, as an ordinary user who may mount. */
#define APART "unshare --map-user=1000 --map-group=1000 --keep-caps --mount "

static GSubprocess *tester;

static int stop_all(void **state)
{
    int status = tester ? rig_stop(tester, SIGTERM) : 0;
    g_clear_object(&tester);
    return rig_teardown(state) || status > 0;
}

static void set_sandbox(const char *folder, const char *commands)
{
    g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, "\n", NULL);
    assert_int_equal(chmod(scratch_file(folder, "bin/agon-sandbox", script), 0755), 0);
}

/* Gives the folder. Each slot adds its process id to the file `slots` there. */
static const char *install_tester(const char *sandbox)
{
    const char *folder = scratch_folder();
    g_autofree char *commands = g_strdup_printf("echo $$ >>%s/slots; exec %s $1", folder, sandbox);
    set_sandbox(folder, commands);
    assert_true(
        rig_succeeds(WORDS("cp", (AGON_BIN_DIR "/agon-tester"), scratch_path(folder, "bin"))));
    return folder;
}

static GSubprocess *start_in(Rig *rig, const char *login, const char *folder, const char *commands)
{
    g_auto(GStrv) environment = rig_environment(rig, login);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_environ(launcher, environment);
    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", scratch_path(folder, "cache"), true);
    g_subprocess_launcher_set_stderr_file_path(launcher, scratch_path(folder, "log"));
    g_subprocess_launcher_set_cwd(launcher, folder);
    return g_subprocess_launcher_spawnv(launcher, WORDS("sh", "-c", commands), NULL);
}

static void start_contest_with(Rig *rig, const char *folder, const char *commands)
{
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\ntester2,Second,tester\n");
    /* Their probes would only take time and room. */
    rig_write(rig, "languages.yaml",
              "c: {version: 'false'}\ncpp: {version: 'false'}\ncpp20: {version: 'false'}");
    rig_serve(rig);
    tester = start_in(rig, "tester1", folder, commands);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
}

/* The slot is gone, and the one that takes its place is started by these commands. */
static void replace_slot(const char *folder, const char *commands)
{
    set_sandbox(folder, commands);
    pid_t first = (pid_t)strtol(rig_read(scratch_path(folder, "slots")), NULL, 10);
    assert_true(first > 1);
    assert_int_equal(kill(first, SIGKILL), 0);
}

static void assert_judged_elsewhere(Rig *rig, const char *folder, const char *cause)
{
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    await_json(rig, "admin", "testers.0.withdrawn", "true", "jury", "testers");
    assert_contains(rig_read(scratch_path(folder, "log")), cause);

    rig_add_tester(rig, "tester2", 1);

    await_json(rig, "team01", "runs.1.verdict", "AC", "runs");
}

static void a_tester_whose_sandbox_breaks_withdraws_and_the_run_is_judged_elsewhere(void **state)
{
    const char *folder = install_tester(REAL_SANDBOX);
    start_contest_with(*state, folder, "exec bin/agon-tester tester --slots=1");
    replace_slot(folder, "exit 1");
    assert_judged_elsewhere(*state, folder, "this machine cannot judge");
}

static void skip_unless_mounts_can_be_private(void)
{
    skip_unless(rig_succeeds(WORDS("sh", "-c", (APART "mount -t tmpfs small /tmp"))),
                "a small disk of the test's own needs namespaces");
}

/* The new slot is refused namespaces, so it works in /tmp, which is a full one of its own. */
static void a_tester_whose_temporary_folder_is_full_withdraws_likewise(void **state)
{
    skip_unless_mounts_can_be_private();
    const char *folder = install_tester(REAL_SANDBOX);
    start_contest_with(*state, folder, "exec bin/agon-tester tester --slots=1");
    g_autofree char *commands = g_strdup_printf(
        "cd %s && exec " APART "sh -ec 'echo 0 >/proc/sys/user/max_user_namespaces;"
        " mount -t tmpfs -o size=64k small /tmp; mkdir -p $1; mount -c --rbind . $1;"
        " exec /proc/self/fd/9 $0' $1 $PWD 9<" REAL_SANDBOX,
        folder);
    replace_slot(folder, commands);
    assert_judged_elsewhere(*state, folder, "/tmp has less than");
}

static void a_tester_whose_cache_is_full_withdraws_likewise(void **state)
{
    skip_unless_mounts_can_be_private();
    const char *folder = install_tester(REAL_SANDBOX);
    start_contest_with(*state, folder,
                       "mkdir cache; exec " APART "sh -ec 'mount -t tmpfs -o size=12m small cache;"
                       " exec bin/agon-tester tester --slots=1'");
    g_autofree char *fill =
        g_strdup_printf("cd /proc/%s/cwd/cache && head -c 13000000 /dev/zero >ballast 2>/dev/null",
                        g_subprocess_get_identifier(tester));
    assert_false(rig_succeeds(WORDS("sh", "-c", fill)));
    assert_judged_elsewhere(*state, folder, "No space left");
}

static void slow_clean_up_and_leaps_of_the_calendar_change_neither_verdict_nor_times(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "problem.yaml", "limits: {time_limit: 0.1}", "tests/1.in",
                "burn:20 nap:20 exit:" G_STRINGIFY(HINDRANCE_EXIT_CODE), "tests/1.ans", "ok");
    assert_true(wall_limit_ms(100) < HINDRANCE_DELAY_MS);
    const char *folder = install_tester("'" HINDERED_SANDBOX "'");
    assert_int_equal(symlink(AGON_BIN_DIR "/../share", scratch_path(folder, "share")), 0);
    g_autofree char *commands =
        g_strdup_printf("LD_PRELOAD='" HINDRANCE_LIBRARY "' ASAN_OPTIONS=verify_asan_link_order=0 "
                        "exec bin/agon-tester judge --json '%s' '" PUPPET_PATH "'",
                        problem_path(rig, ""));
    int64_t start_mono_ms = now_mono_ms();

    g_autoptr(GSubprocess) judge = start_in(rig, NULL, folder, commands);
    g_autofree char *out = NULL;
    assert_true(g_subprocess_communicate_utf8(judge, NULL, NULL, &out, NULL, NULL));

    json_auto_t *json = json_loads(out, 0, NULL);
    assert_string_equal(json_at(json, "verdict"), "RTE");
    assert_in_range(strtol(json_at(json, "tests.0.cpu_ms"), NULL, 10), 20, 100);
    assert_in_range(strtol(json_at(json, "tests.0.wall_ms"), NULL, 10), 40, HINDRANCE_DELAY_MS - 1);
    assert_true(now_mono_ms() - start_mono_ms >= HINDRANCE_DELAY_MS);
    assert_lacks(rig_read(scratch_path(folder, "log")), "preload");
}

static void a_consoles_wrong_calendar_and_zone_change_neither_stamp_nor_clock(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    g_auto(GStrv) astray = rig_environment(rig, "admin");
    astray = g_environ_setenv(astray, "LD_PRELOAD", HINDRANCE_LIBRARY, true);
    astray = g_environ_setenv(astray, "ASAN_OPTIONS", "verify_asan_link_order=0", true);
    astray = g_environ_setenv(astray, "TZ", "FAR-13", true);
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);

    Ran receipt = rig_agon_in(rig, astray, (const char *[]){"submit", source, "--json", NULL});
    Ran status = rig_agon_in(rig, astray, (const char *[]){"jury", "status", NULL});

    assert_in_range(strtol(json_at(receipt.json, "contest_time_ms"), NULL, 10), 1, 10 * MS_PER_MIN);
    assert_contains(status.out, " 0:0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        machine_test(a_tester_whose_sandbox_breaks_withdraws_and_the_run_is_judged_elsewhere),
        machine_test(a_tester_whose_temporary_folder_is_full_withdraws_likewise),
        machine_test(a_tester_whose_cache_is_full_withdraws_likewise),
        machine_test(slow_clean_up_and_leaps_of_the_calendar_change_neither_verdict_nor_times),
        rig_test(a_consoles_wrong_calendar_and_zone_change_neither_stamp_nor_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
