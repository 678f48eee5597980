#include "tests/support/sandbox_rig.h"

#include <grp.h>
#include <linux/landlock.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A number that no account has. */
#define ORDINARY_ID 54321

static struct {
    const char *programs;
    SandboxLayers allowed;
    SandboxLayers layers;
    GSList *slots;
} rig;

bool rig_succeeds(const char *const *argv)
{
    int status = 0;
    return g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                        &status, NULL) &&
           status == 0;
}

/* The checkout may lie where only root can look, so everything is copied out of it first. */
static void make_programs(void)
{
    g_autofree char *folder = g_dir_make_tmp("agon-guards-XXXXXX", NULL);
    rig.programs = g_intern_string(folder);
    assert_true(rig_succeeds(WORDS("cp", scratch_path(AGON_BIN_DIR, "agon-sandbox"), folder)));
    for (const char *const *name = WORDS("attempt", "load", "peek"); *name; name++) {
        g_autofree char *source =
            g_strdup_printf(AGON_SOURCE_DIR "/tests/system/guards/%s.c", *name);
        assert_true(rig_succeeds(WORDS("gcc", "-D_GNU_SOURCE", "-static", "-pthread", source, "-o",
                                       scratch_path(folder, *name))));
    }
    assert_true(rig_succeeds(WORDS("chmod", "-R", "a+rX", folder)));
}

/* Found without the sandbox, so that a fault in it cannot pass for a refusal by the machine. */
static SandboxLayers allowed_layers(void)
{
    bool has_namespaces = rig_succeeds(WORDS("unshare", "-Urnipf", "--mount-proc", "true"));
    bool has_landlock =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
    return (has_namespaces ? SANDBOX_LAYER_NAMESPACES : 0) |
           (has_landlock ? SANDBOX_LAYER_LANDLOCK : 0);
}

static int run_with_each_layer(const struct CMUnitTest *tests, size_t count)
{
    static const char *const names[] = {[SANDBOX_LAYER_NAMESPACES] = "namespaces alone",
                                        [SANDBOX_LAYER_LANDLOCK] = "Landlock alone",
                                        [SANDBOX_LAYERS_ALL] = "both layers"};
    rig.allowed = allowed_layers();
    int failures = 0;
    for (rig.layers = 1; rig.layers <= SANDBOX_LAYERS_ALL; rig.layers++) {
        print_message("As user %u, with %s:\n", geteuid(), names[rig.layers]);
        failures += _cmocka_run_group_tests(names[rig.layers], tests, count, NULL, NULL);
    }
    return failures;
}

static bool passes_as_ordinary_user(const struct CMUnitTest *tests, size_t count)
{
    fflush(NULL);
    pid_t pid = fork();
    if (pid == 0) {
        /* LeakSanitizer needs the process to be dumpable again. */
        bool has_dropped = chdir("/") == 0 && setgroups(0, NULL) == 0 && setgid(ORDINARY_ID) == 0 &&
                           setuid(ORDINARY_ID) == 0 && prctl(PR_SET_DUMPABLE, 1, 0, 0, 0) == 0;
        exit(!has_dropped || run_with_each_layer(tests, count) != 0);
    }
    int status = 0;
    return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

int rig_run_test_list(const struct CMUnitTest *tests, size_t count)
{
    umask(022);
    make_programs();
    bool has_passed = true;
    if (geteuid() == 0)
        has_passed = passes_as_ordinary_user(tests, count);
    else
        print_message("skipped: only root can try the sandbox as root\n");
    has_passed &= run_with_each_layer(tests, count) == 0;
    return rig_succeeds(WORDS("rm", "-r", rig.programs)) && has_passed ? EXIT_SUCCESS
                                                                       : EXIT_FAILURE;
}

int rig_close_slots(void **state)
{
    g_slist_free_full(g_steal_pointer(&rig.slots), (GDestroyNotify)sandbox_close);
    return 0;
}

const char *rig_programs(void)
{
    return rig.programs;
}

SandboxConfig rig_config(void)
{
    skip_unless((rig.allowed & rig.layers) == rig.layers, "this machine refuses a sandbox layer");
    return (SandboxConfig){
        .helper_path = scratch_path(rig.programs, "agon-sandbox"), .layers = rig.layers, .cpu = -1};
}

SandboxSlot *rig_open(const char *toolchain, const char *const *hidden_paths)
{
    SandboxConfig config = rig_config();
    config.toolchain_paths = WORDS(rig.programs, toolchain);
    config.hidden_paths = hidden_paths;
    SandboxError error = {""};
    SandboxSlot *slot = sandbox_open(&config, &error);
    assert_string_equal(error.message, "");
    rig.slots = g_slist_prepend(rig.slots, slot);
    assert_int_equal(sandbox_layers(slot), rig.layers);
    return slot;
}

SandboxJob rig_job(SandboxProfile profile, const char *const *argv)
{
    static const char *environment[2];
    g_autofree char *path = g_strdup_printf("PATH=%s:/usr/local/bin:/usr/bin:/bin", rig.programs);
    environment[0] = g_intern_string(path);
    return (SandboxJob){.profile = profile,
                        .limits = {.cpu_ms = 30000,
                                   .wall_ms = 60000,
                                   .memory_kib = 512 * MIB_IN_KIB,
                                   .output_bytes = 32 << 20,
                                   .folder_bytes = 64 << 20,
                                   .files = 1000,
                                   .tasks = 64},
                        .argv = argv,
                        .envp = environment,
                        .stdin_fd = -1,
                        .stdout_fd = -1,
                        .stderr_fd = -1};
}

RigRun rig_run(SandboxSlot *slot, SandboxJob job)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    job.stdout_fd = job.stdout_fd < 0 ? output : job.stdout_fd;
    job.stderr_fd = job.stderr_fd < 0 ? output : job.stderr_fd;
    RigRun run = {0};
    SandboxError error = {""};
    sandbox_run(slot, &job, &run.result, &error);
    char text[4096] = "";
    assert_true(pread(output, text, sizeof text - 1, 0) >= 0);
    close(output);
    assert_string_equal(error.message, "");
    run.output = g_intern_string(text);
    return run;
}

const char *rig_output(SandboxSlot *slot, SandboxJob job)
{
    RigRun run = rig_run(slot, job);
    if (run.result.ending != SANDBOX_EXITED || run.result.exit_code != 0)
        fail_msg("%s had ending %d, exit code %d and signal %d %s\n%s", job.argv[0],
                 run.result.ending, run.result.exit_code, run.result.signal,
                 run.result.forbidden_call, run.output);
    return run.output;
}

const char *rig_read(const char *path)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return g_intern_string(text);
}
