#include "tester/slots/job.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

const SandboxLimits tool_limits = {
    .cpu_ms = MAX_TOOL_WALL_MS / 3,
    .wall_ms = MAX_TOOL_WALL_MS,
    .memory_kib = 2 * GIB / KIB,
    .stack_kib = 256 * MIB / KIB,
    .output_bytes = 256 * MIB,
    .folder_bytes = 512 * MIB,
    .files = 4096,
    .tasks = 256,
};

SandboxLimits job_checker_limits(const Problem *problem)
{
    const CheckerLimits *own = &problem->checker_limits;
    SandboxLimits limits = tool_limits;
    limits.cpu_ms = own->time_ms;
    limits.wall_ms = wall_limit_ms(own->time_ms);
    limits.memory_kib = own->memory_kib;
    limits.output_bytes = own->output_bytes;
    limits.folder_bytes = MAX(limits.folder_bytes, own->output_bytes);
    return limits;
}

SandboxFile *job_files(const GPtrArray *assets)
{
    SandboxFile *files = g_new0(SandboxFile, assets->len + 1);
    for (guint i = 0; i < assets->len; i++) {
        const Asset *file = assets->pdata[i];
        files[i] = (SandboxFile){file->name, file->path};
    }
    return files;
}

bool job_await(const Slot *slot, int other_fd, int timeout_ms, bool *out_is_other_ready)
{
    struct pollfd waits[] = {{.fd = sandbox_fd(slot->sandbox), .events = POLLIN},
                             {.fd = slot->pool->stop_fd, .events = POLLIN},
                             {.fd = other_fd, .events = POLLIN}};
    slot_poll(slot, waits, G_N_ELEMENTS(waits), timeout_ms);
    *out_is_other_ready = waits[2].revents != 0;
    return waits[0].revents || waits[1].revents;
}

bool job_has_succeeded(const SandboxResult *result)
{
    return result->ending == SANDBOX_EXITED && result->exit_code == 0;
}

bool job_was_killed(const SandboxResult *result)
{
    return result->ending == SANDBOX_SIGNALED && result->signal == SIGKILL;
}

bool job_check_sandbox(Slot *slot, GError **error)
{
    SandboxJob job = {.profile = SANDBOX_PROFILE_TOOL,
                      .limits = tool_limits,
                      .argv = (const char *const[]){"sh", "-c", "echo > file", NULL},
                      .stdin_fd = -1,
                      .stdout_fd = -1,
                      .stderr_fd = -1};
    SandboxResult ending;
    return slot_run(slot, &job, &ending, error) &&
           (job_has_succeeded(&ending) ||
            error_set(error, ERROR_UNAVAILABLE, "a job in the sandbox cannot write a file"));
}

void job_blame(const char *who, const SandboxJob *job, const SandboxResult *ending,
               TestResult *result)
{
    g_autofree char *how = job_describe_ending(ending, &job->limits);
    g_autofree char *said = capture_tail(job->stderr_fd, MAX_MESSAGE_BYTES);
    test_result_say(result, "%s %s%s%s", who, how, *said ? ": " : "", said);
}

char *job_describe_ending(const SandboxResult *result, const SandboxLimits *limits)
{
    switch (result->ending) {
    case SANDBOX_EXITED:
        return g_strdup_printf("exited with status %d", result->exit_code);
    case SANDBOX_SIGNALED:
        return g_strdup_printf("was ended by signal %d (%s)", result->signal,
                               g_strsignal(result->signal));
    case SANDBOX_CPU_LIMIT:
        return g_strdup_printf("went past the time limit of %s", format_limit(limits->cpu_ms).text);
    case SANDBOX_WALL_LIMIT:
        return g_strdup_printf("went past the time limit of %s by the wall clock",
                               format_limit(limits->wall_ms).text);
    case SANDBOX_MEMORY_LIMIT:
        return g_strdup_printf("went past the memory limit of %s",
                               format_size(limits->memory_kib * KIB).text);
    case SANDBOX_STACK_LIMIT:
        return g_strdup_printf("went past the stack limit of %s",
                               format_size(limits->stack_kib * KIB).text);
    case SANDBOX_OUTPUT_LIMIT:
        return g_strdup_printf("went past the output limit of %s",
                               format_size(limits->output_bytes).text);
    case SANDBOX_FOLDER_LIMIT:
        return g_strdup_printf("went past the limit of %d files or %s in its folder", limits->files,
                               format_size(limits->folder_bytes).text);
    case SANDBOX_TASK_LIMIT:
        return g_strdup_printf("went past the limit of %d threads and processes", limits->tasks);
    case SANDBOX_VIOLATION:
        return g_strdup_printf("made the forbidden system call %s", result->forbidden_call);
    case SANDBOX_STOPPED:
    case SANDBOX_DELAYED:
        break;
    }
    return g_strdup("was stopped");
}

int capture_open(GError **error)
{
    int fd = memfd_create("capture", MFD_CLOEXEC);
    if (fd < 0)
        error_from_errno(error, ERROR_UNAVAILABLE, "memfd_create");
    return fd;
}

void capture_clear(int fd)
{
    /* Emptying a file in memory cannot fail. */
    if (ftruncate(fd, 0) == 0)
        lseek(fd, 0, SEEK_SET);
}

bool capture_send(int fd, int to_fd)
{
    ssize_t count = 1;
    for (off_t offset = 0; count > 0;)
        count = sendfile(to_fd, fd, &offset, GIB);
    return count == 0;
}

bool capture_save(int fd, const char *path, GError **error)
{
    g_auto(Descriptor) file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return (file >= 0 && capture_send(fd, file)) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

Excerpt capture_excerpt(int fd, int64_t limit_bytes)
{
    int64_t size_bytes = lseek(fd, 0, SEEK_END);
    return (Excerpt){.head = file_read_part(fd, 0, limit_bytes), .size_bytes = size_bytes};
}

char *capture_text(int fd, int64_t limit_bytes)
{
    Excerpt excerpt = capture_excerpt(fd, limit_bytes);
    g_autoptr(GBytes) head = excerpt.head ? excerpt.head : g_bytes_new_static("", 0);
    g_autofree char *text =
        text_defuse(g_bytes_get_data(head, NULL), (gssize)g_bytes_get_size(head), TEXT_LINES);
    if (excerpt.size_bytes <= limit_bytes)
        return g_strdup(g_strchomp(text));
    return g_strdup_printf("%s\n[cut here, of %s]", text, format_size(excerpt.size_bytes).text);
}

char *capture_tail(int fd, int64_t limit_bytes)
{
    int64_t size_bytes = lseek(fd, 0, SEEK_END);
    g_autoptr(GBytes) tail = file_read_part(fd, MAX(size_bytes - limit_bytes, 0), limit_bytes);
    if (!tail)
        return g_strdup("");
    return g_strchomp(
        text_defuse(g_bytes_get_data(tail, NULL), (gssize)g_bytes_get_size(tail), TEXT_LINES));
}

bool capture_ends_with_mention(int fd, const char *text)
{
    g_autofree char *tail = capture_tail(fd, 16 * KIB);
    return *text && strstr(tail, text);
}
