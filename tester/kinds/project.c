#include "tester/kinds/project.h"

#include "shared/base/error.h"
#include "tester/kinds/solution.h"
#include "tester/kinds/submission.h"
#include "tester/shim/record.h"
#include "tester/slots/job.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define WALL_MARGIN_PERCENT 10

/* The language "scripts" runs `build`, and then wants a file `run`. */
static Asset *make_build_script(const char *tool, const char *target, GError **error)
{
    g_autofree char *quoted = g_shell_quote(target);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nT=%s\n%s \"$T\" || exit\n"
                                              "[ -f \"$T\" ] && [ -x \"$T\" ] || { echo \"The "
                                              "build made no program called $T.\"; exit 1; }\n"
                                              ": > run\n",
                                              quoted, tool);
    return asset_from_bytes("build", script, strlen(script), error);
}

/* Gives the name of a required file that is missing, or NULL. */
static const char *gather_files(const Runner *runner, const Program *submission, GPtrArray *files)
{
    for (char **name = runner->required_files; *name; name++) {
        const Asset *file = asset_list_find(submission->files, *name);
        if (!file)
            return *name;
        asset_list_put(files, file);
    }
    for (guint i = 0; i < runner->default_files->len; i++) {
        const Asset *fallback = runner->default_files->pdata[i];
        const Asset *own = asset_list_find(submission->files, fallback->name);
        asset_list_put(files, own ? own : fallback);
    }
    return NULL;
}

/* A tool that is not installed fails to start, which is our fault and no compile error. */
static bool check_installed(Slot *slot, const char *tool, GError **error)
{
    SandboxJob job = {.profile = SANDBOX_PROFILE_TOOL,
                      .limits = tool_limits,
                      .argv = (const char *const[]){tool, "--version", NULL},
                      .stdin_fd = -1,
                      .stdout_fd = -1,
                      .stderr_fd = -1};
    SandboxResult ending;
    return slot_run(slot, &job, &ending, error);
}

Build *project_build(Slot *slot, const Problem *problem, const Program *submission, GError **error)
{
    g_autoptr(Program) project = program_new(submission->name);
    project->language = g_strdup("scripts");
    const char *missing = gather_files(problem->runner, submission, project->files);
    if (missing)
        return submission_unbuilt(
            false, g_strdup_printf("The submission needs a file called %s.", missing));
    submission_add_includes(problem, project);
    const char *tool = asset_list_find(project->files, "build.ninja") ? "ninja" : "make";
    Asset *script = make_build_script(tool, problem->runner->target, error);
    if (!script)
        return NULL;
    g_ptr_array_add(project->files, script);
    g_autoptr(Build) build =
        build_solution(slot, project, problem_include(problem, project->language), error);
    return build && (build->has_succeeded || check_installed(slot, tool, error))
               ? g_steal_pointer(&build)
               : NULL;
}

typedef struct {
    TemporaryFolder *folder;
    char *input_path;
    char *collect_dir;
    GPtrArray *command;   /* Text; ended by NULL once the call is read. */
    GPtrArray *variables; /* Likewise. */
    GPtrArray *seeds;     /* Asset */
} RunnerCall;

static void call_clear(RunnerCall *call)
{
    g_clear_pointer(&call->folder, temporary_folder_free);
    g_free(call->input_path);
    g_free(call->collect_dir);
    g_ptr_array_unref(call->command);
    g_ptr_array_unref(call->variables);
    g_ptr_array_unref(call->seeds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunnerCall, call_clear)

static bool is_plain_name(const char *name)
{
    return asset_name_is_safe(name) && !strchr(name, '/');
}

static bool read_into_file(int line_fd, const ShimRecord *record, const char *path)
{
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    return fd >= 0 && record_copy_bytes(line_fd, fd, record->size_bytes);
}

/* The file follows the argument that names it. */
static bool read_seed(RunnerCall *call, int line_fd, const ShimRecord *record)
{
    const char *name = call->command->pdata[call->command->len - 1];
    g_autofree char *path = g_strdup_printf("%s/%u", call->folder, call->command->len);
    if (is_plain_name(name))
        asset_list_put(call->seeds, &(Asset){.name = (char *)name, .path = path});
    return read_into_file(line_fd, record, path);
}

static bool read_word(RunnerCall *call, int line_fd, const ShimRecord *record)
{
    char *text = record_read_text(line_fd, record);
    /* These would lead into the runner's sandbox. */
    if (text && record->kind == RECORD_VARIABLE &&
        g_regex_match_simple("^(HOME|TMPDIR|PWD|PATH)=", text, G_REGEX_RAW, 0))
        free(text);
    else if (text)
        g_ptr_array_add(record->kind == RECORD_ARGUMENT ? call->command : call->variables, text);
    else
        return false;
    return true;
}

static bool read_call(RunnerCall *call, int line_fd)
{
    for (ShimRecord record; record_read(line_fd, &record);) {
        if (record.kind == RECORD_END) {
            g_ptr_array_add(call->command, NULL);
            g_ptr_array_add(call->variables, NULL);
            return true;
        }
        bool is_read = record.kind == RECORD_STREAM
                           ? read_into_file(line_fd, &record, call->input_path)
                       : record.kind == RECORD_FILE ? read_seed(call, line_fd, &record)
                                                    : read_word(call, line_fd, &record);
        if (!is_read)
            break;
    }
    return false;
}

static void write_outcome(const RunnerCall *call, const SandboxJob *job,
                          const SandboxResult *ending, int line_fd)
{
    for (int i = 1; job->argv[i]; i++) {
        g_autofree char *path = g_build_filename(call->collect_dir, job->argv[i], NULL);
        if (!is_plain_name(job->argv[i]) || asset_list_find(call->seeds, job->argv[i]) ||
            !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
        record_write_file(line_fd, RECORD_FILE, i - 1, fd);
    }
    record_write_file(line_fd, RECORD_STREAM, STDOUT_FILENO, job->stdout_fd);
    record_write_file(line_fd, RECORD_STREAM, STDERR_FILENO, job->stderr_fd);
    /* The shim ends itself with the signal, so only one that ends a program gets through. */
    int signal = ending->ending == SANDBOX_SIGNALED ? ending->signal : SIGKILL;
    record_write_text(line_fd, RECORD_END,
                      ending->ending == SANDBOX_EXITED ? ending->exit_code : -signal, "");
}

static bool run_target(TestAttempt *attempt, const RunnerCall *call, int line_fd, GError **error)
{
    const Limits *limits = &attempt->subject.problem->limits;
    g_auto(Descriptor) errors = capture_open(error);
    g_autofree SandboxFile *seeds = job_files(call->seeds);
    SandboxJob job = solution_job_within(limits);
    job.limits.cpu_ms *= MAX(limits->cores, 1);
    job.limits.wall_ms = limits->time_ms + limits->time_ms * WALL_MARGIN_PERCENT / 100;
    job.argv = (const char *const *)call->command->pdata;
    job.envp = (const char *const *)call->variables->pdata;
    job.program_dir = attempt->trial->solution->folder;
    job.seed_files = seeds;
    job.collect_dir = call->collect_dir;
    job.stdin_path = call->input_path;
    job.stdout_fd = attempt->output_fd;
    job.stderr_fd = errors;
    capture_clear(attempt->output_fd);
    SandboxResult ending;
    if (errors < 0 || !slot_run(attempt->slot, &job, &ending, error))
        return false;
    write_outcome(call, &job, &ending, line_fd);
    attempt->was_killed |= job_was_killed(&ending);
    TestResult *result = attempt->result;
    result->cpu_ms += ending.cpu_us / US_PER_MS;
    result->wall_ms += ending.wall_us / US_PER_MS;
    attempt->delay_ms += ending.delay_us / US_PER_MS;
    result->memory_kib = MAX(result->memory_kib, ending.memory_kib);
    if (ending.ending != SANDBOX_EXITED && ending.ending != SANDBOX_SIGNALED && !result->verdict) {
        g_autofree char *how = job_describe_ending(&ending, &job.limits);
        result->verdict = solution_verdict(&ending);
        test_result_say(result, "the program %s", how);
    }
    return true;
}

bool project_serve_call(TestAttempt *attempt, int line_fd, GError **error)
{
    g_auto(RunnerCall) call = {
        .folder = temporary_folder_new(attempt->slot->pool->cache->scratch_dir, error),
        .command = g_ptr_array_new_with_free_func(free),
        .variables = g_ptr_array_new_with_free_func(free),
        .seeds = asset_list_new(),
    };
    if (!call.folder)
        return false;
    call.input_path = g_build_filename(call.folder, "input", NULL);
    call.collect_dir = g_build_filename(call.folder, "left", NULL);
    g_ptr_array_add(call.command, g_build_filename(SANDBOX_PROGRAM_DIR,
                                                   attempt->subject.problem->runner->target, NULL));
    if (!folder_make(call.collect_dir, error))
        return false;
    if (read_call(&call, line_fd))
        return run_target(attempt, &call, line_fd, error);
    shutdown(line_fd, SHUT_RDWR);
    return true;
}
