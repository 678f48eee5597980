/* Slots that hang without being stopped, and machines that keep a slot from its work. */
#include "tests/support/judging_rig.h"
#include "tests/support/sandbox_rig.h"

#include "shared/base/units.h"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_MS (30 * MS_PER_S)

static pid_t first_child(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
    return (pid_t)g_ascii_strtoll(rig_read(path) ? rig_read(path) : "0", NULL, 10);
}

/* As a debugger would, which then never looks at it again. */
static void hold(pid_t pid)
{
    skip_unless(ptrace(PTRACE_SEIZE, pid, NULL, NULL) == 0, "it needs to trace a slot");
    assert_int_equal(ptrace(PTRACE_INTERRUPT, pid, NULL, NULL), 0);
}

static SandboxSlot *open_slot(void)
{
    SandboxConfig config = {AGON_BIN_DIR "/agon-sandbox", .layers = SANDBOX_LAYERS_ALL, .cpu = -1};
    SandboxSlot *slot = sandbox_open(&config, &(SandboxError){""});
    assert_non_null(slot);
    return slot;
}

static void a_stuck_slot_fails_its_job_within_seconds(void **state)
{
    SandboxSlot *slot = open_slot();
    pid_t held = first_child(first_child(getpid()));
    hold(held);
    SandboxJob job = rig_job(SANDBOX_PROFILE_TOOL, WORDS("/bin/true"));
    SandboxError error = {""};
    int64_t start_mono_ms = now_mono_ms();

    assert_false(sandbox_run(slot, &job, &(SandboxResult){0}, &error));
    sandbox_close(slot);

    assert_true(now_mono_ms() - start_mono_ms < PATIENCE_MS);
    assert_contains(error.message, "made no progress");
    waitpid(held, NULL, __WALL);
}

static void a_job_that_sleeps_for_long_is_not_a_stuck_slot(void **state)
{
    SandboxSlot *slot = open_slot();
    SandboxJob job = rig_job(SANDBOX_PROFILE_SOLUTION, WORDS("/bin/sleep", "7"));
    assert_string_equal(rig_output(slot, job), "");
    sandbox_close(slot);
}

static void a_tester_gives_back_the_run_of_a_stuck_slot(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    GSubprocess *tester = rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    g_autoptr(GArray) keepers = rig_children(tester);
    hold(first_child(g_array_index(keepers, pid_t, 0)));
    hold(g_array_index(keepers, pid_t, 0));
    int64_t start_mono_ms = now_mono_ms();

    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");

    assert_in_range(now_mono_ms() - start_mono_ms, 4 * MS_PER_S, PATIENCE_MS);
}

/* With /proc read-only, a slot can neither map its ids nor write to a job's memory. */
static Ran without_memory_access(Rig *rig, const char *words)
{
    g_auto(GStrv) environment = rig_environment(rig, "tester1");
    g_autofree char *script =
        g_strconcat("mount -o remount,bind,ro /proc && exec timeout 60 " AGON_BIN_DIR "/agon 2>&1 ",
                    words, NULL);
    g_autofree char *said = NULL;
    Ran ran = {0};
    g_spawn_sync(NULL, (char **)WORDS("unshare", "-m", "sh", "-c", script), environment,
                 G_SPAWN_SEARCH_PATH, NULL, NULL, &said, NULL, &ran.status, NULL);
    ran.out = g_intern_string(said);
    return ran;
}

static void a_slot_that_cannot_hide_sizes_declines_only_beside_the_contest_folder(void **state)
{
    skip_unless(rig_succeeds(WORDS("unshare", "-m", "true")), "it needs a mount namespace");
    Rig *rig = *state;
    rig_serve(rig);
    problem_has(rig, "problem.yaml", "limits: {time_limit: 9}", "tests/1.in", "1 2", "tests/1.ans",
                "3");
    g_autofree char *serving = g_strconcat("tester --hide=", rig_folder(rig), NULL);
    g_autofree char *judging = g_strjoin(" ", "judge --json", problem_path(rig, ""),
                                         rig_source(rig, "a.py", SUM_RIGHT), NULL);

    Ran declined = without_memory_access(rig, serving);

    assert_contains(declined.out, "could learn the sizes of the answers");
    assert_contains(declined.out, "allow user namespaces");
    assert_contains(without_memory_access(rig, judging).out, "\"AC\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_slot_fails_its_job_within_seconds),
        cmocka_unit_test(a_job_that_sleeps_for_long_is_not_a_stuck_slot),
        rig_test(a_tester_gives_back_the_run_of_a_stuck_slot),
        rig_test(a_slot_that_cannot_hide_sizes_declines_only_beside_the_contest_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
