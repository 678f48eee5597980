/* The command turns its flags into one job and becomes the slot for it, with no socket between.
 *
 * Judger lets a program read the whole machine. Here it reads the system's toolchain and what the
 * command line names: an absolute path among its arguments stays where it is, and a file named
 * relatively is copied to the work folder, so that either still leads to the same bytes. */
#include "tester/sandbox/command/command.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tester/sandbox/command/flags.h"
#include "tester/sandbox/command/report.h"
#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/slot.h"

/* Judger has no flags for these, and the last is what stands for "unlimited". */
#define FOLDER_BYTES (INT64_C(1) << 30)
#define FOLDER_FILES 10000
#define MAX_TASKS 1024

static const char *const rule_names[] = {"c_cpp", "c_cpp_file_io", "general", "golang", "node"};

/* The job, and the lists that it points to. */
typedef struct {
    SandboxConfig config;
    SandboxJob job;
    SlotOrder order;
    Path program;
    const char *argv[1 + FLAG_MAX_REPEATS + 1];
    const char *readable[1 + 2 * FLAG_MAX_REPEATS + 1];
    SandboxFile seeds[1 + FLAG_MAX_REPEATS + 1];
} CommandLine;

static bool check_numbers(const Flags *flags, SandboxError *error)
{
    const int64_t limits[] = {flags->max_cpu_time, flags->max_real_time, flags->max_memory,
                              flags->max_output_size, flags->max_process_number};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i] < 1 && limits[i] != FLAG_UNLIMITED)
            return sandbox_fail(error, "a limit must be above 0, or -1 for none");
    if (flags->max_stack < 1)
        return sandbox_fail(error, "--max_stack must be above 0");
    if (MIN(flags->uid, flags->gid) < -1 || MAX(flags->uid, flags->gid) >= UINT32_MAX)
        return sandbox_fail(error, "--uid and --gid must be ids of 32 bits");
    return true;
}

static int64_t at_most(int64_t flag, int64_t highest)
{
    return flag == FLAG_UNLIMITED ? highest : MIN(flag, highest);
}

static SandboxLimits limits_of(const Flags *flags)
{
    return (SandboxLimits){
        .cpu_ms = at_most(flags->max_cpu_time, SANDBOX_LIMIT_MAX),
        .wall_ms = at_most(flags->max_real_time, SANDBOX_LIMIT_MAX),
        .memory_kib = howmany(at_most(flags->max_memory, SANDBOX_LIMIT_MAX), 1024),
        .stack_kib = howmany(at_most(flags->max_stack, SANDBOX_LIMIT_MAX), 1024),
        .output_bytes = at_most(flags->max_output_size, SANDBOX_LIMIT_MAX),
        .folder_bytes = FOLDER_BYTES,
        .files = FOLDER_FILES,
        .tasks = (int32_t)at_most(flags->max_process_number, MAX_TASKS),
    };
}

static bool choose_profile(SandboxJob *job, const char *rule_name, SandboxError *error)
{
    job->profile = rule_name ? SANDBOX_PROFILE_SOLUTION : SANDBOX_PROFILE_TOOL;
    for (size_t i = 0; rule_name && i < COUNT_OF(rule_names); i++)
        if (strcmp(rule_name, rule_names[i]) == 0)
            return true;
    return !rule_name || sandbox_fail(error, "there is no rule \"%s\"; see --help", rule_name);
}

static bool find_program(CommandLine *plan, const Flags *flags, SandboxError *error)
{
    if (!realpath(flags->exe_path, plan->program.text))
        return sandbox_fail(error, "cannot run %s: %m", flags->exe_path);
    plan->argv[0] = flags->exe_path[0] == '/' ? flags->exe_path : plan->program.text;
    memcpy(plan->argv + 1, flags->args.items, sizeof flags->args.items);
    return true;
}

static bool is_file_below_here(const char *path)
{
    struct stat status;
    return !path_climbs(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void choose_files(CommandLine *plan, const Flags *flags)
{
    memcpy(plan->readable, flags->read_path.items, sizeof flags->read_path.items);
    const char **readable = plan->readable + flags->read_path.count;
    SandboxFile *seed = plan->seeds;
    if (flags->work_path)
        *seed++ = (SandboxFile){".", flags->work_path};
    for (const char **word = plan->argv; *word; word++) {
        /* A lone slash is more likely a division than a wish to show everything. */
        if (**word == '/' && (*word)[strspn(*word, "/.")])
            *readable++ = *word;
        else if (!flags->work_path && is_file_below_here(*word))
            *seed++ = (SandboxFile){*word, *word};
    }
}

/* Leaves *fd as it is if there is no path. What it opens stays open until the command ends. */
static bool open_named(int *fd, const char *path, int flags, SandboxError *error)
{
    return !path || (*fd = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666)) >= 0 ||
           sandbox_fail(error, "cannot open %s: %m", path);
}

/* This comes before the slot is entered, for a slot sees the machine read-only. */
static bool open_files(CommandLine *plan, const Flags *flags, SandboxError *error)
{
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    SandboxJob *job = &plan->job;
    if (job->stdin_path && access(job->stdin_path, R_OK) != 0)
        return sandbox_fail(error, "cannot read %s: %m", job->stdin_path);
    if (!open_named(&plan->order.collect_fd, flags->work_path, O_PATH | O_DIRECTORY, error) ||
        !open_named(&job->stdout_fd, flags->output_path, writing, error))
        return false;
    if (!flags->output_path || !flags->error_path ||
        strcmp(flags->output_path, flags->error_path) != 0)
        return open_named(&job->stderr_fd, flags->error_path, writing, error);
    job->stderr_fd = job->stdout_fd;
    return true;
}

static JudgerError make_plan(CommandLine *plan, const Flags *flags, SandboxError *error)
{
    if (!check_numbers(flags, error))
        return JUDGER_INVALID_CONFIG;
    *plan = (CommandLine){
        .config = {.toolchain_paths = plan->readable,
                   .layers = SANDBOX_LAYERS_ALL,
                   .cpu = -1,
                   .uid = (uint32_t)MAX(flags->uid, 0),
                   .gid = (uint32_t)MAX(flags->gid, 0)},
        .job = {.limits = limits_of(flags),
                .argv = plan->argv,
                .envp = flags->env.items,
                .seed_files = plan->seeds,
                .stdin_path = flags->input_path,
                .stdin_fd = STDIN_FILENO,
                .stdout_fd = STDOUT_FILENO,
                .stderr_fd = STDERR_FILENO},
        .order = {.job = &plan->job, .collect_fd = -1, .stop_fd = -1},
    };
    if (!choose_profile(&plan->job, flags->seccomp_rule_name, error))
        return JUDGER_LOAD_SECCOMP_FAILED;
    if (!find_program(plan, flags, error))
        return JUDGER_EXECVE_FAILED;
    choose_files(plan, flags);
    return open_files(plan, flags, error) ? JUDGER_OK : JUDGER_DUP2_FAILED;
}

static JudgerError run(const Flags *flags, SandboxResult *result, SandboxError *error)
{
    CommandLine plan;
    JudgerError refusal = make_plan(&plan, flags, error);
    if (refusal != JUDGER_OK)
        return refusal;
    SlotProcess slot;
    if (!slot_enter(&slot, &plan.config, error))
        return JUDGER_FORK_FAILED;
    bool has_run = slot_run(&slot, &plan.order, result, error);
    slot_leave(&slot);
    return has_run ? JUDGER_OK : JUDGER_EXECVE_FAILED;
}

int command_main(int argc, char **argv)
{
    Flags flags;
    FlagsOutcome outcome = flags_parse(&flags, argc, argv);
    if (outcome != FLAGS_RUN)
        return outcome == FLAGS_ANSWERED ? EXIT_SUCCESS : EXIT_FAILURE;

    int log = STDERR_FILENO;
    SandboxResult result = {0};
    SandboxError error;
    JudgerError failure = JUDGER_INVALID_CONFIG;
    if (open_named(&log, flags.log_path, O_WRONLY | O_CREAT | O_APPEND, &error))
        failure = run(&flags, &result, &error);
    if (failure != JUDGER_OK) {
        dprintf(log < 0 ? STDERR_FILENO : log, "agon-sandbox: %s\n", error.message);
        report_error(failure);
        return EXIT_SUCCESS;
    }
    if (result.ending == SANDBOX_VIOLATION)
        dprintf(log, "agon-sandbox: forbidden system call: %s\n", result.forbidden_call);
    if (result.ending == SANDBOX_STACK_LIMIT && flags.log_path)
        dprintf(log, "agon-sandbox: the stack passed --max_stack\n");
    report_result(&result);
    return EXIT_SUCCESS;
}
