#include "tester/job.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"

#include <string.h>
#include <sys/mman.h>

const SandboxLimits tool_limits = {
    .cpu_ms = MOST_TOOL_WALL_MS / 3,
    .wall_ms = MOST_TOOL_WALL_MS,
    .memory_kib = 2 * GIB / KIB,
    .stack_kib = 256 * MIB / KIB,
    .output_bytes = 256 * MIB,
    .folder_bytes = 512 * MIB,
    .files = 4096,
    .tasks = 256,
};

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

Excerpt capture_excerpt(int fd, int64_t limit_bytes)
{
    int64_t size_bytes = lseek(fd, 0, SEEK_END);
    return (Excerpt){file_read_part(fd, 0, limit_bytes), size_bytes};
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

bool capture_ends_with_mention(int fd, const char *text)
{
    int64_t size_bytes = lseek(fd, 0, SEEK_END);
    g_autoptr(GBytes) tail = file_read_part(fd, MAX(size_bytes - 16 * KIB, 0), 16 * KIB);
    return *text && tail &&
           memmem(g_bytes_get_data(tail, NULL), g_bytes_get_size(tail), text, strlen(text));
}
