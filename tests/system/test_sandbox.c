/* The library's contract: what a job is given, what comes back, and how a slot lives and ends. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/sandbox_rig.h"

#define SOLUTION(...) rig_job(SANDBOX_PROFILE_SOLUTION, WORDS(__VA_ARGS__))
#define SHELL(script) rig_job(SANDBOX_PROFILE_TOOL, WORDS("sh", "-ec", script))

static void an_exit_code_and_a_signal_are_reported(void **state)
{
    SandboxSlot *slot = rig_open(NULL, NULL);
    SandboxResult exited = rig_run(slot, SOLUTION("load", "exit", "42")).result;
    assert_int_equal(exited.ending, SANDBOX_EXITED);
    assert_int_equal(exited.exit_code, 42);
    SandboxResult aborted = rig_run(slot, SOLUTION("load", "raise", G_STRINGIFY(SIGABRT))).result;
    assert_int_equal(aborted.ending, SANDBOX_SIGNALED);
    assert_int_equal(aborted.signal, SIGABRT);
}

static void a_job_inherits_neither_variables_nor_ignored_signals(void **state)
{
    g_setenv("CANARY", "1", true);
    signal(SIGPIPE, SIG_IGN);
    SandboxSlot *slot = rig_open(NULL, NULL);
    signal(SIGPIPE, SIG_DFL);
    assert_int_equal(rig_run(slot, SOLUTION("load", "raise", G_STRINGIFY(SIGPIPE))).result.signal,
                     SIGPIPE);

    SandboxJob job = SHELL("[ $HOME = $PWD ]; [ $TMPDIR = $PWD ]; echo $PATH $LANG $A $CANARY");
    job.envp = WORDS("A=b");
    assert_string_equal(rig_output(slot, job), "/usr/local/bin:/usr/bin:/bin C.UTF-8 b\n");
}

static void files_below_a_private_folder_can_be_given(void **state)
{
    const char *cache = scratch_folder();
    assert_int_equal(chmod(cache, 0700), 0);
    assert_int_equal(chmod(scratch_file(cache, "program/bin/run", "#!/bin/sh\ncat - $@\n"), 0755),
                     0);
    SandboxJob job = rig_job(SANDBOX_PROFILE_TOOL, WORDS("../program/bin/run", "/dev/stdin",
                                                         "../input/a/answer", "b/seed"));
    job.program_dir = scratch_path(cache, "program");
    job.stdin_path = scratch_file(cache, "1.in", "in ");
    job.input_files = FILES({"a/answer", scratch_file(cache, "1.ans", "answer ")});
    job.seed_files = FILES({"b/seed", scratch_file(cache, "seed", "seed")});
    SandboxSlot *slot = rig_open(NULL, WORDS(cache));
    assert_string_equal(rig_output(slot, job), "in in answer seed");

    for (const char *const *name = WORDS("1.in", "1.ans", "seed", "program"); *name; name++)
        assert_int_equal(chmod(scratch_path(cache, *name), 0700), 0);
    assert_string_equal(rig_output(rig_open(NULL, NULL), job), "in in answer seed");
}

static void each_job_sees_its_own_program_and_inputs(void **state)
{
    SandboxSlot *slot = rig_open(NULL, NULL);
    SandboxJob job = SHELL("cat ../program/* ../input/* 2>/dev/null || true");
    for (const char *const *name = WORDS("first", "second"); *name; name++) {
        job.program_dir = scratch_folder();
        job.input_files = FILES({*name, scratch_file(job.program_dir, *name, *name)});
        g_autofree char *twice = g_strconcat(*name, *name, NULL);
        assert_string_equal(rig_output(slot, job), twice);
        assert_string_equal(rig_output(slot, job), twice);
    }
    job.program_dir = NULL;
    job.input_files = NULL;
    assert_string_equal(rig_output(slot, job), "");
}

static void only_folders_and_regular_files_are_collected(void **state)
{
    SandboxJob job = SHELL("echo more >>seed; mkdir sub; echo run >sub/run; chmod 4700 sub/run; "
                           "echo shy >shy; chmod 0 shy; ln -s $CANARY link; mkfifo fifo || true");
    const char *canary = scratch_file(scratch_folder(), "canary", "seed\n");
    g_autofree char *variable = g_strconcat("CANARY=", canary, NULL);
    job.envp = WORDS(variable);
    job.seed_files = FILES({"seed", canary});
    job.collect_dir = scratch_folder();
    rig_output(rig_open(NULL, NULL), job);

    struct stat status;
    assert_string_equal(rig_read(scratch_path(job.collect_dir, "seed")), "seed\nmore\n");
    assert_string_equal(rig_read(canary), "seed\n");
    assert_string_equal(rig_read(scratch_path(job.collect_dir, "shy")), "shy\n");
    assert_int_equal(stat(scratch_path(job.collect_dir, "sub/run"), &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0755);
    assert_int_equal(status.st_uid, geteuid());
    assert_int_equal(lstat(scratch_path(job.collect_dir, "link"), &status), -1);
    assert_int_equal(lstat(scratch_path(job.collect_dir, "fifo"), &status), -1);
}

static void a_toolchain_is_found_by_the_name_that_was_given(void **state)
{
    const char *folder = scratch_folder();
    scratch_file(folder, "jdk-17/release", "17");
    assert_int_equal(symlink("jdk-17", scratch_path(folder, "jdk")), 0);
    SandboxSlot *slot = rig_open(scratch_path(folder, "jdk/"), WORDS("/no/such/path"));
    assert_string_equal(rig_output(slot, SOLUTION("cat", scratch_path(folder, "jdk/release"))),
                        "17");
}

static void a_job_may_have_many_long_arguments(void **state)
{
    g_autofree char *word = g_strnfill(1000, 'x');
    const char *argv[4 + 1000 + 1] = {"sh", "-c", "echo $#", "sh"};
    for (size_t i = 4; i < 4 + 1000; i++)
        argv[i] = word;
    assert_string_equal(rig_output(rig_open(NULL, NULL), rig_job(SANDBOX_PROFILE_TOOL, argv)),
                        "1000\n");
}

static void a_shell_can_pipe_signal_and_wait(void **state)
{
    const char *script = "sleep 20 & kill $!; wait $! 2>/dev/null || echo $? | cat";
    assert_string_equal(rig_output(rig_open(NULL, NULL), SHELL(script)), "143\n");
}

static SandboxResult wait_for(SandboxSlot *slot)
{
    SandboxResult result;
    SandboxError error;
    assert_int_equal(poll(&(struct pollfd){sandbox_fd(slot), POLLIN, 0}, 1, -1), 1);
    assert_true(sandbox_wait(slot, &result, &error));
    return result;
}

static void start_between(SandboxSlot *slot, SandboxJob job, int input, int output)
{
    SandboxError error;
    job.stdin_fd = input;
    job.stdout_fd = output;
    assert_true(sandbox_start(slot, &job, &error));
    close(input);
    close(output);
}

static void two_jobs_talk_and_the_first_to_end_is_reported_first(void **state)
{
    SandboxSlot *asker = rig_open(NULL, NULL);
    SandboxSlot *answerer = rig_open(NULL, NULL);
    int questions[2];
    int answers[2];
    assert_int_equal(pipe2(questions, O_CLOEXEC) | pipe2(answers, O_CLOEXEC), 0);
    start_between(asker, SHELL("echo 6 >/dev/stdout; read -r n </dev/stdin; exit $n"), answers[0],
                  questions[1]);
    start_between(answerer, SHELL("while read -r n; do echo $((n * 7)); done"), questions[0],
                  answers[1]);

    assert_int_equal(wait_for(answerer).exit_code, 0);
    assert_int_equal(poll(&(struct pollfd){sandbox_fd(asker), POLLIN, 0}, 1, 0), 1);
    assert_int_equal(wait_for(asker).exit_code, 42);
}

static void stopping_ends_the_current_job_and_no_later_one(void **state)
{
    SandboxSlot *slot = rig_open(NULL, NULL);
    start_between(slot, SOLUTION("sleep", "20"), -1, -1);
    sandbox_stop(slot);
    assert_int_equal(wait_for(slot).ending, SANDBOX_STOPPED);
    sandbox_stop(slot);
    assert_string_equal(rig_output(slot, SHELL("sleep 0.01; echo done")), "done\n");
}

static void a_job_ends_with_the_callers_process_and_leaves_no_folder(void **state)
{
    SandboxConfig config = rig_config();
    SandboxJob job = SHELL("echo $PWD; sleep 20; echo late");
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    job.stdout_fd = ends[1];
    pid_t caller = fork();
    if (caller == 0) {
        SandboxError error;
        SandboxResult result;
        SandboxSlot *slot = sandbox_open(&config, &error);
        _exit(slot && sandbox_run(slot, &job, &result, &error));
    }
    close(ends[1]);
    char work[256] = "";
    assert_true(read(ends[0], work, sizeof work - 1) > 0);
    kill(caller, SIGKILL);
    waitpid(caller, NULL, 0);

    char byte = 0;
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
    for (int i = 0; i < 2000 && access(g_strchomp(work), F_OK) == 0; i++)
        g_usleep(10000);
    assert_int_equal(access(work, F_OK), -1);
}

/* With namespaces the slot is their init, and the kernel sees to that. */
static void no_process_of_a_job_outlives_a_slot_that_is_killed(void **state)
{
    if (rig_config().layers & SANDBOX_LAYER_NAMESPACES)
        return;
    SandboxJob job = SHELL("(echo $PPID ${PWD%/work}; sleep 20; echo late) & wait");
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    job.stdout_fd = ends[1];
    assert_true(sandbox_start(rig_open(NULL, NULL), &job, &(SandboxError){""}));
    close(ends[1]);
    char line[256] = "";
    assert_true(read(ends[0], line, sizeof line - 1) > 0);
    char *folder = NULL;
    pid_t slot = (pid_t)strtol(line, &folder, 10);
    assert_true(slot > 1 && g_str_has_prefix(g_strstrip(folder), "/tmp/agon-slot-"));

    assert_int_equal(kill(slot, SIGKILL), 0);

    assert_int_equal(read(ends[0], &(char){0}, 1), 0);
    close(ends[0]);
    assert_true(rig_succeeds(WORDS("rm", "-r", folder)));
}

static void a_slot_stays_on_its_processor(void **state)
{
    SandboxConfig config = rig_config();
    config.cpu = sched_getcpu();
    SandboxError error;
    SandboxSlot *slot = sandbox_open(&config, &error);
    g_autofree char *expected = g_strdup_printf("Cpus_allowed_list:\t%d\n", config.cpu);
    assert_string_equal(rig_output(slot, SOLUTION("taskset", "-c", "0-63", "grep",
                                                  "Cpus_allowed_list", "/proc/self/status")),
                        expected);
    sandbox_close(slot);
}

static void assert_refused(SandboxJob job, const char *cause)
{
    SandboxResult result;
    SandboxError error;
    assert_false(sandbox_run(rig_open(NULL, NULL), &job, &result, &error));
    assert_contains(error.message, cause);
}

static void a_job_that_cannot_start_is_an_error_with_its_cause(void **state)
{
    assert_refused(SOLUTION("no-such-program"), "cannot run no-such-program: No such file");
    const SandboxJob good = SOLUTION("true");
    SandboxJob job = good;
    job.stdin_path = "/no/such/input";
    assert_refused(job, "cannot read /no/such/input: No such file");
    job.stdin_path = scratch_folder();
    assert_refused(job, "descriptor 0 is not a file");
    job = good;
    job.program_dir = "/no/such/program";
    assert_refused(job, "/no/such/program: No such file");
    job = good;
    job.seed_files = FILES({"../escape", scratch_file(scratch_folder(), "seed", "")});
    assert_refused(job, "as ../escape: Invalid argument");
    job = good;
    job.limits.wall_ms = 0;
    assert_refused(job, "must be above zero");
}

static void a_missing_helper_is_an_error(void **state)
{
    SandboxConfig config = rig_config();
    config.helper_path = "/no/such/helper";
    SandboxError error;
    assert_null(sandbox_open(&config, &error));
    assert_contains(error.message, "/no/such/helper: No such file");
}

static void a_full_disk_is_an_error_and_not_the_jobs_failure(void **state)
{
    SandboxConfig config = rig_config();
    const char *flags = geteuid() == 0 ? "-m" : "-mc";
    skip_unless(rig_succeeds(WORDS("unshare", flags, "true")),
                "a small /tmp of the test's own needs namespaces");
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\nexec unshare %s --keep-caps sh -c "
        "'mount -t tmpfs -o size=1m small /tmp && exec /proc/self/fd/9 $0' $1 9<%s\n",
        flags, config.helper_path);
    config.helper_path = scratch_file(scratch_folder(), "helper", script);
    assert_int_equal(chmod(config.helper_path, 0755), 0);

    SandboxJob job = SHELL("head -c 2000000 /dev/zero >file");
    SandboxResult result;
    SandboxError error = {""};
    SandboxSlot *slot = sandbox_open(&config, &error);
    assert_non_null(slot);
    if (config.layers & SANDBOX_LAYER_NAMESPACES) {
        rig_output(slot, job); /* Its work folder is not in /tmp. */
    } else {
        assert_false(sandbox_run(slot, &job, &result, &error));
        assert_contains(error.message, "/tmp has less than");
    }
    sandbox_close(slot);
}

typedef struct {
    SandboxConfig config;
    unsigned refused_calls[2];
    SandboxError error;
} StrictMachine;

/* A filter binds only the thread that loads it, and what that thread starts. */
static void *open_on_strict_machine(void *context)
{
    StrictMachine *machine = context;
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, machine->refused_calls[0], 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, machine->refused_calls[1], 1, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){G_N_ELEMENTS(steps), steps});
    return sandbox_open(&machine->config, &machine->error);
}

static SandboxSlot *open_refusing(StrictMachine *machine, SandboxLayers refused)
{
    *machine = (StrictMachine){
        .config = rig_config(),
        .refused_calls = {refused & SANDBOX_LAYER_NAMESPACES ? SYS_mount : -1,
                          refused & SANDBOX_LAYER_LANDLOCK ? SYS_landlock_create_ruleset : -1}};
    machine->config.layers = SANDBOX_LAYERS_ALL;
    return g_thread_join(g_thread_new("opener", open_on_strict_machine, machine));
}

static void a_slot_uses_the_layers_that_the_machine_allows_and_outlives_its_thread(void **state)
{
    StrictMachine machine;
    SandboxLayers allowed = rig_config().layers;
    SandboxSlot *slot = open_refusing(&machine, SANDBOX_LAYERS_ALL & ~allowed);
    assert_non_null(slot);
    assert_int_equal(sandbox_layers(slot), allowed);
    assert_string_equal(rig_output(slot, SOLUTION("echo", "hello")), "hello\n");
    sandbox_close(slot);
}

static void without_any_layer_there_is_no_slot_but_a_cure(void **state)
{
    StrictMachine machine;
    assert_null(open_refusing(&machine, SANDBOX_LAYERS_ALL));
    assert_contains(machine.error.message, "Landlock (Operation not permitted)");
    assert_contains(machine.error.message, "allow user namespaces");
}

static void assert_compiles_and_adds(const char *toolchain, const char *name, const char *source,
                                     const char *const *compile, const char *const *run)
{
    SandboxSlot *slot = rig_open(toolchain, NULL);
    SandboxJob compiler = rig_job(SANDBOX_PROFILE_TOOL, compile);
    compiler.seed_files = FILES({name, scratch_file(scratch_folder(), name, source)});
    compiler.collect_dir = scratch_folder();
    rig_output(slot, compiler);

    SandboxJob solution = rig_job(SANDBOX_PROFILE_SOLUTION, run);
    solution.program_dir = compiler.collect_dir;
    solution.stdin_path = scratch_file(scratch_folder(), "input", "41\n");
    assert_string_equal(rig_output(slot, solution), "42\n");
}

static void cpp_compiles_and_runs(void **state)
{
    assert_compiles_and_adds(
        NULL, "a.cpp",
        "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + 1); }",
        WORDS("g++", "-static", "-o", "main", "a.cpp"), WORDS("../program/main"));
}

static void python_runs_with_a_thread(void **state)
{
    assert_compiles_and_adds(
        NULL, "a.py",
        "import threading\nthreading.stack_size(1 << 26)\n"
        "threading.Thread(target=lambda: print(int(open(0).read()) + 1)).start()",
        WORDS("python3", "-m", "py_compile", "a.py"), WORDS("python3", "../program/a.py"));
}

static void java_compiles_and_runs(void **state)
{
    const char *settings = "/etc/java-17-openjdk";
    skip_unless(is_full_test_run() && access(settings, F_OK) == 0,
                "the sandbox with Java needs --all and OpenJDK 17");
    assert_compiles_and_adds(
        settings, "A.java",
        "class A { public static void main(String[] words) {\n"
        "System.out.println(new java.util.Scanner(System.in).nextInt() + 1); } }",
        WORDS("javac", "-J-XX:+UseSerialGC", "A.java"),
        WORDS("java", "-XX:+UseSerialGC", "-cp", "../program", "A"));
}

static void node_runs(void **state)
{
    skip_unless(is_full_test_run() && access("/usr/bin/node", X_OK) == 0,
                "the sandbox with Node.js needs --all and node");
    assert_compiles_and_adds(NULL, "a.js",
                             "console.log(+require('fs').readFileSync('/dev/stdin', 'utf8') + 1)",
                             WORDS("node", "--check", "a.js"), WORDS("node", "../program/a.js"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_exit_code_and_a_signal_are_reported),
        RIG_TEST(a_job_inherits_neither_variables_nor_ignored_signals),
        RIG_TEST(files_below_a_private_folder_can_be_given),
        RIG_TEST(each_job_sees_its_own_program_and_inputs),
        RIG_TEST(only_folders_and_regular_files_are_collected),
        RIG_TEST(a_toolchain_is_found_by_the_name_that_was_given),
        RIG_TEST(a_job_may_have_many_long_arguments),
        RIG_TEST(a_shell_can_pipe_signal_and_wait),
        RIG_TEST(two_jobs_talk_and_the_first_to_end_is_reported_first),
        RIG_TEST(stopping_ends_the_current_job_and_no_later_one),
        RIG_TEST(a_job_ends_with_the_callers_process_and_leaves_no_folder),
        RIG_TEST(no_process_of_a_job_outlives_a_slot_that_is_killed),
        RIG_TEST(a_slot_stays_on_its_processor),
        RIG_TEST(a_job_that_cannot_start_is_an_error_with_its_cause),
        RIG_TEST(a_missing_helper_is_an_error),
        RIG_TEST(a_full_disk_is_an_error_and_not_the_jobs_failure),
        RIG_TEST(a_slot_uses_the_layers_that_the_machine_allows_and_outlives_its_thread),
        RIG_TEST(without_any_layer_there_is_no_slot_but_a_cure),
        RIG_TEST(cpp_compiles_and_runs),
        RIG_TEST(python_runs_with_a_thread),
        RIG_TEST(java_compiles_and_runs),
        RIG_TEST(node_runs),
    };
    return rig_run_tests(tests);
}
