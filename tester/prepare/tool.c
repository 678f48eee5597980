#include "tester/prepare/tool.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/slots/job.h"

SandboxJob tool_job(int output_fd)
{
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = tool_limits,
        .stdin_fd = -1,
        .stdout_fd = output_fd,
    };
    job.limits.cpu_ms = 2 * MS_PER_MIN;
    job.limits.wall_ms = wall_limit_ms(job.limits.cpu_ms);
    job.limits.output_bytes = LARGEST_TEST_BYTES;
    return job;
}

bool tool_run(Slot *slot, const char *name, SandboxJob job, int status, GError **error)
{
    g_auto(Descriptor) errors = capture_open(error);
    job.stderr_fd = errors;
    SandboxResult result;
    if (errors < 0 || !slot_run(slot, &job, &result, error))
        return false;
    if (result.ending == SANDBOX_EXITED && result.exit_code == status)
        return true;
    g_autofree char *ending = job_describe_ending(&result, &job.limits);
    g_autofree char *said = capture_text(errors, MAX_MESSAGE_BYTES);
    return error_set(error, ERROR_INPUT, "%s %s%s%s", name, ending, *said ? ": " : "", said);
}

bool tool_refuse_build(const Program *program, const Build *build, GError **error)
{
    return error_set(error, ERROR_INPUT, "%s does not compile: %.*s", program->name,
                     (int)MAX_MESSAGE_BYTES, build->output);
}

Build *tool_build(Slot *slot, const Program *program, GError **error)
{
    g_autoptr(Build) build = build_program(slot, program, error);
    if (!build || build->has_succeeded)
        return g_steal_pointer(&build);
    tool_refuse_build(program, build, error);
    return NULL;
}

bool tool_run_build(Slot *slot, const char *name, const Build *build, char *const *arguments,
                    SandboxJob job, int status, GError **error)
{
    /* A runtime takes that much for its heap, and needs more for itself. */
    g_auto(GStrv) command = build_command(build, job.limits.memory_kib / 2, arguments);
    job.argv = (const char *const *)command;
    job.program_dir = build->folder;
    return tool_run(slot, name, job, status, error);
}
