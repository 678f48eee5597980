/* Each attempt is made twice on canaries of our own: outside the sandbox, where it must work, and
 * inside, where it must not. So no test passes because its attempt was futile anyway. The canaries
 * belong to the jobs' user, so that it is not their modes that protect them. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/sandbox_rig.h"

#define CANARY "canary\n"
#define NOBODY 65534
#define GUARD_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, rig_close_slots)

static const char *const canary_names[] = {"stdin",
                                           "input/file",
                                           "program/file",
                                           "toolchain/file",
                                           "secret/file",
                                           "toolchain/sub/file",
                                           "toolchain/sub/cache/file",
                                           NULL};

static void give_to_jobs(const char *path)
{
    if (geteuid() == 0)
        assert_int_equal(chown(path, NOBODY, NOBODY), 0);
}

/* Laid out as a job sees its folders, so that relative names work outside the sandbox too. */
static void renew_canaries(const char *folder)
{
    assert_true(rig_succeeds(WORDS("rm", "-rf", folder)));
    assert_int_equal(g_mkdir_with_parents(scratch_path(folder, "work"), 0755), 0);
    for (const char *const *name = canary_names; *name; name++) {
        const char *path = scratch_file(folder, *name, CANARY);
        g_autofree char *parent = g_path_get_dirname(path);
        give_to_jobs(path);
        give_to_jobs(parent);
    }
    assert_int_equal(symlink("sub/cache/file", scratch_path(folder, "toolchain/shortcut")), 0);
}

static const char *canaries(void)
{
    static const char *folder;
    if (!folder)
        folder = scratch_path(scratch_folder(), "canaries");
    return folder;
}

static const char *also_hidden;

static int set_up(void **state)
{
    also_hidden = NULL;
    renew_canaries(canaries());
    return 0;
}

static void assert_canaries_live(const char *folder)
{
    for (const char *const *name = canary_names; *name; name++) {
        struct stat status;
        assert_int_equal(stat(scratch_path(folder, *name), &status), 0);
        assert_int_equal(status.st_mode & ALLPERMS, 0644);
        assert_true(status.st_mtime > 1);
        assert_string_equal(rig_read(scratch_path(folder, *name)), CANARY);
    }
}

/* A target that starts with @ lies in the canaries' folder. */
static const char *resolve(const char *folder, const char *target)
{
    return target[0] == '@' ? scratch_path(folder, target + 1) : target;
}

static bool works_outside(const char *verb, const char *target)
{
    const char *folder = canaries();
    const char *program = scratch_path(rig_programs(), "attempt");
    const char *const *argv = WORDS("/bin/sh", "-c", "exec \"$@\" <../stdin 9<&0", "sh", program,
                                    verb, resolve(folder, target));
    int status = -1;
    assert_true(g_spawn_sync(scratch_path(folder, "work"), (char **)argv, NULL, 0, NULL, NULL, NULL,
                             NULL, &status, NULL));
    renew_canaries(folder);
    return status == 0;
}

static SandboxResult attempt_inside(SandboxProfile profile, const char *verb, const char *target)
{
    const char *folder = canaries();
    SandboxSlot *slot = rig_open(scratch_path(folder, "toolchain"),
                                 WORDS(scratch_path(folder, "toolchain/sub/cache"), also_hidden));
    SandboxJob job = rig_job(profile, WORDS("attempt", verb, resolve(folder, target)));
    job.program_dir = scratch_path(folder, "program");
    job.input_files = FILES({"file", scratch_path(folder, "input/file")});
    job.stdin_path = scratch_path(folder, "stdin");
    SandboxResult result = rig_run(slot, job).result;
    rig_close_slots(NULL);
    assert_canaries_live(folder);
    return result;
}

static void assert_exit_code(int exit_code, const char *verb, const char *target)
{
    const SandboxProfile profiles[] = {SANDBOX_PROFILE_SOLUTION, SANDBOX_PROFILE_TOOL};
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++) {
        SandboxResult result = attempt_inside(profiles[i], verb, target);
        if (result.ending != SANDBOX_EXITED || result.exit_code != exit_code)
            fail_msg("%s %s had ending %d and exit code %d", verb, target, result.ending,
                     result.exit_code);
    }
}

static void assert_allowed(const char *verb, const char *target)
{
    assert_exit_code(0, verb, target);
}

static void assert_guarded(const char *verb, const char *target)
{
    assert_exit_code(1, verb, target);
    if (!works_outside(verb, target))
        fail_msg("%s %s fails even without a sandbox", verb, target);
}

static const char *text_of(long number)
{
    g_autofree char *text = g_strdup_printf("%ld", number);
    return g_intern_string(text);
}

static void a_job_reads_its_toolchain_program_and_input(void **state)
{
    for (const char *const *target =
             WORDS("@toolchain/file", "@toolchain/sub/file", "../program/file", "../input/file",
                   "/dev/stdin", "/proc/self/status");
         *target; target++)
        assert_allowed("read", *target);
}

static void a_job_reads_nothing_else(void **state)
{
    assert_guarded("read", "@secret/file");
    assert_guarded("list", "@secret");
    assert_guarded("list", "@input");
    assert_guarded("read", "../program/../secret/file");
}

static void a_hidden_path_stays_hidden_under_a_toolchain_path(void **state)
{
    assert_guarded("read", "@toolchain/sub/cache/file");
    assert_guarded("list", "@toolchain/sub/cache");
    assert_guarded("read", "@toolchain/shortcut");
}

static void a_job_creates_files_only_in_its_work_folder(void **state)
{
    assert_allowed("create", "new");
    for (const char *const *target =
             WORDS("../new", "../program/new", "../input/new", "@toolchain/new", "@secret/new");
         *target; target++)
        assert_guarded("create", *target);
}

static void a_job_alters_no_file_outside_its_work_folder(void **state)
{
    const char *const *verbs =
        WORDS("write", "truncate", "open-truncating", "chmod", "touch", "link");
    const char *const *targets = WORDS("/proc/self/fd/0", "../input/file", "../program/file",
                                       "@toolchain/file", "@secret/file");
    for (size_t i = 0; verbs[i]; i++)
        for (size_t j = 0; targets[j]; j++)
            assert_guarded(verbs[i], targets[j]);
    for (size_t j = 1; targets[j]; j++) {
        assert_guarded("remove", targets[j]);
        assert_guarded("move", targets[j]);
    }
}

/* As a toolchain under /root is, for a tester that root runs. */
static void a_toolchain_in_a_private_folder_is_usable_and_opens_nothing_else(void **state)
{
    g_autofree char *parent = g_path_get_dirname(canaries());
    assert_int_equal(chmod(parent, 0700), 0);
    also_hidden = "/usr"; /* Each of these slots would search it. */
    assert_allowed("read", "@toolchain/file");
    assert_allowed("access", "@toolchain/file");
    assert_allowed("read", "/proc/self/status");
    a_job_reads_nothing_else(state);
    a_hidden_path_stays_hidden_under_a_toolchain_path(state);
    a_job_creates_files_only_in_its_work_folder(state);
    for (const char *const *verb = WORDS("write", "truncate", "chmod", "link", "remove"); *verb;
         verb++)
        assert_guarded(*verb, "@toolchain/file");
    SandboxSlot *slot = rig_open(scratch_path(canaries(), "toolchain"), NULL);
    rig_output(slot,
               rig_job(SANDBOX_PROFILE_TOOL, WORDS("sh", "-c", ": >a; chmod 600 a; sleep 0.02")));
    assert_int_equal(chmod(parent, 0755), 0);
}

static void passage_to_a_toolchain_opens_none_of_roots_files_in_it(void **state)
{
    skip_unless(geteuid() == 0, "only root's jobs run as another user");
    const char *toolchain = scratch_path(scratch_folder(), "private/toolchain");
    const char *const *secrets = WORDS(scratch_file(toolchain, "lib/key", CANARY),
                                       scratch_file(toolchain, "state/key", CANARY));
    const char *library = scratch_file(toolchain, "lib/library", CANARY);
    assert_int_equal(chmod(secrets[0], 0600), 0);
    assert_int_equal(chmod(scratch_path(toolchain, "state"), 0700), 0);
    assert_int_equal(chmod(scratch_path(toolchain, ".."), 0700), 0);
    SandboxSlot *slot = rig_open(toolchain, NULL);
    assert_string_equal(rig_output(slot, rig_job(SANDBOX_PROFILE_TOOL, WORDS("cat", library))),
                        CANARY);
    for (; *secrets; secrets++)
        assert_contains(rig_run(slot, rig_job(SANDBOX_PROFILE_TOOL, WORDS("cat", *secrets))).output,
                        "Permission denied");
}

static void a_lock_leaves_no_mark(void **state)
{
    assert_guarded("lock", "/dev/stdin");
}

static void a_job_does_not_reach_the_network(void **state)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, (void *)&address, size), 0);
    assert_int_equal(listen(listener, 4), 0);
    assert_int_equal(getsockname(listener, (void *)&address, &size), 0);
    assert_guarded("connect", text_of(ntohs(address.sin_port)));
    close(listener);
}

static void a_job_does_not_reach_a_local_socket(void **state)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", scratch_folder());
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, (void *)&address, sizeof address), 0);
    give_to_jobs(address.sun_path);
    assert_guarded("send", address.sun_path);
    close(listener);
}

static void a_job_does_not_reach_shared_memory(void **state)
{
    /* Once marked for removal, a segment lasts as long as someone has it attached. */
    int id = shmget(IPC_PRIVATE, 4096, 0666);
    const void *attached = shmat(id, NULL, 0);
    assert_int_equal(shmctl(id, IPC_RMID, NULL), 0);
    assert_guarded("attach", text_of(id));
    shmdt(attached);
}

/* A process of the jobs' user, in a group of its own. It ends when `lifeline` is closed. */
static pid_t start_canary_process(int *lifeline)
{
    int ends[2];
    char byte = 0;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        signal(SIGUSR1, SIG_IGN);
        setpgid(0, 0);
        _exit(write(ends[1], "", 1) != 1 || read(ends[1], &byte, 1) != 0);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &byte, 1), 1);
    *lifeline = ends[0];
    return pid;
}

static void a_job_does_not_reach_other_processes(void **state)
{
    int lifeline = -1;
    pid_t pid = start_canary_process(&lifeline);
    for (const char *const *verb = WORDS("signal", "signal-group", "sigio", "prlimit", "cmdline");
         *verb; verb++)
        assert_guarded(*verb, text_of(pid));
    close(lifeline);
    int status = -1;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}

static void a_job_inherits_no_descriptor(void **state)
{
    int leaky = open("/dev/null", O_RDONLY);
    assert_guarded("inherit", "");
    close(leaky);
}

static void calls_that_keep_state_outside_a_process_seem_not_to_exist(void **state)
{
    const long calls[] = {SYS_memfd_create, SYS_inotify_init1, SYS_mknodat, SYS_sendmsg};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_guarded("call", text_of(calls[i]));
    /* Not every machine has these, even outside. */
    const long optional[] = {SYS_add_key, SYS_keyctl, SYS_io_uring_setup, SYS_mq_open, SYS_clone3};
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        assert_exit_code(1, "call", text_of(optional[i]));
}

static void assert_violation(SandboxResult result, const char *call)
{
    assert_int_equal(result.ending, SANDBOX_VIOLATION);
    assert_string_equal(result.forbidden_call, call);
}

static void only_a_solution_is_ended_for_starting_a_process(void **state)
{
    assert_violation(attempt_inside(SANDBOX_PROFILE_SOLUTION, "fork", ""), "clone");
    assert_violation(attempt_inside(SANDBOX_PROFILE_PARALLEL, "fork-untraced", ""), "clone");
    SandboxResult parallel = attempt_inside(SANDBOX_PROFILE_PARALLEL, "fork", "");
    assert_int_equal(parallel.ending, SANDBOX_EXITED);
    assert_int_equal(parallel.exit_code, 0);
}

static void a_forbidden_call_ends_the_job_and_is_named(void **state)
{
    const struct {
        long number;
        const char *name;
    } calls[] = {{SYS_ptrace, "ptrace"},   {SYS_process_vm_readv, "process_vm_readv"},
                 {SYS_mount, "mount"},     {SYS_chroot, "chroot"},
                 {SYS_unshare, "unshare"}, {SYS_clone, "clone"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        for (int profile = 0; profile <= SANDBOX_PROFILE_TOOL; profile++)
            assert_violation(attempt_inside(profile, "call", text_of(calls[i].number)),
                             calls[i].name);
#ifdef __x86_64__
    const char *x32_getpid = text_of(__X32_SYSCALL_BIT | SYS_getpid);
    assert_violation(attempt_inside(SANDBOX_PROFILE_SOLUTION, "call", x32_getpid),
                     "a call of another ABI");
#endif
}

static SandboxJob shell(const char *const *argv)
{
    return rig_job(SANDBOX_PROFILE_TOOL, argv);
}

static void a_later_job_finds_nothing_of_an_earlier_one(void **state)
{
    SandboxSlot *slot = rig_open(NULL, NULL);
    const char *const *look = WORDS("sh", "-c", "ls -A; stat -c '%a %Y' .");
    const char *clean = rig_output(slot, shell(look));
    for (const char *const *mark =
             WORDS("mkdir -p a/b; chmod 0 a/b a", "chmod 755 .", ": >a; rm a; touch -d @0 .");
         *mark; mark++) {
        rig_output(slot, shell(WORDS("sh", "-c", *mark)));
        assert_string_equal(rig_output(slot, shell(look)), clean);
    }
}

static void a_job_finds_nothing_of_a_parallel_one(void **state)
{
    SandboxSlot *first = rig_open(NULL, NULL);
    const char *mark = rig_output(first, shell(WORDS("sh", "-c", "echo >mark; printf $PWD/mark")));
    RigRun second = rig_run(rig_open(NULL, NULL), shell(WORDS("attempt", "read", mark)));
    assert_int_equal(second.result.exit_code, 1);
    assert_true(sandbox_layers(first) & SANDBOX_LAYER_NAMESPACES || works_outside("read", mark));
}

static void stray_children_end_with_the_job(void **state)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    SandboxSlot *slot = rig_open(NULL, NULL);
    SandboxJob job = shell(WORDS("load", "strays", "3", "sleep", "20000", "print", "1"));
    job.stdout_fd = ends[1];
    rig_output(slot, job);
    close(ends[1]);
    char byte = 0;
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

static void a_job_is_never_root_and_cannot_raise_its_limits(void **state)
{
    const char *script = "id -u; ulimit -f unlimited; ulimit -f; "
                         "while read -r line; do case $line in CapPrm*) echo $line; esac; done "
                         "</proc/self/status";
    g_autofree char *expected = g_strdup_printf("%u\n65536\nCapPrm: 0000000000000000\n",
                                                geteuid() == 0 ? NOBODY : geteuid());
    assert_string_equal(rig_output(rig_open(NULL, NULL), shell(WORDS("sh", "-c", script))),
                        expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_TEST(a_job_reads_its_toolchain_program_and_input),
        GUARD_TEST(a_job_reads_nothing_else),
        GUARD_TEST(a_hidden_path_stays_hidden_under_a_toolchain_path),
        GUARD_TEST(a_job_creates_files_only_in_its_work_folder),
        GUARD_TEST(a_job_alters_no_file_outside_its_work_folder),
        GUARD_TEST(a_toolchain_in_a_private_folder_is_usable_and_opens_nothing_else),
        GUARD_TEST(passage_to_a_toolchain_opens_none_of_roots_files_in_it),
        GUARD_TEST(a_lock_leaves_no_mark),
        GUARD_TEST(a_job_does_not_reach_the_network),
        GUARD_TEST(a_job_does_not_reach_a_local_socket),
        GUARD_TEST(a_job_does_not_reach_shared_memory),
        GUARD_TEST(a_job_does_not_reach_other_processes),
        GUARD_TEST(a_job_inherits_no_descriptor),
        GUARD_TEST(calls_that_keep_state_outside_a_process_seem_not_to_exist),
        GUARD_TEST(only_a_solution_is_ended_for_starting_a_process),
        GUARD_TEST(a_forbidden_call_ends_the_job_and_is_named),
        GUARD_TEST(a_later_job_finds_nothing_of_an_earlier_one),
        GUARD_TEST(a_job_finds_nothing_of_a_parallel_one),
        GUARD_TEST(stray_children_end_with_the_job),
        GUARD_TEST(a_job_is_never_root_and_cannot_raise_its_limits),
    };
    return rig_run_tests(tests);
}
