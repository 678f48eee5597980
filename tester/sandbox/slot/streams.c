/* Programs often open /dev/stdin or /dev/stdout instead of using the descriptor, and the kernel
 * then checks the file's mode afresh. That must work for a job whose streams root made. */
#include "tester/sandbox/slot/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/tree.h"

static int open_sealed_copy(int file)
{
    AUTO_CLOSE int copy = memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (copy < 0 || !tree_copy_bytes(file, copy) ||
        fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0)
        return -1;
    return open(path_of_fd(copy).text, O_RDONLY | O_CLOEXEC);
}

static bool open_input(Streams *streams, const char *path, const JobUser *identity)
{
    struct stat status;
    streams->input_fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (streams->input_fd < 0 || fstat(streams->input_fd, &status) != 0)
        return false;
    if (S_ISREG(status.st_mode) && !identity_may_read(identity, &status)) {
        AUTO_CLOSE int file = streams->input_fd;
        streams->input_fd = open_sealed_copy(file);
    }
    return streams->input_fd >= 0;
}

/* A pipe or file without a name can be opened only through a descriptor, so its mode guards
 * nothing. */
static void allow_reopening(int fd, const struct stat *status, mode_t access)
{
    struct statfs system;
    bool is_nameless = S_ISFIFO(status->st_mode)
                           ? fstatfs(fd, &system) == 0 && system.f_type == PIPEFS_MAGIC
                           : status->st_nlink == 0;
    if (is_nameless && !(status->st_mode & access))
        fchmod(fd, status->st_mode | access);
}

bool streams_open(Streams *streams, const SandboxJob *job, const JobUser *identity, int null_fd,
                  SandboxError *error)
{
    if (job->stdin_path && !open_input(streams, job->stdin_path, identity))
        return sandbox_fail(error, "cannot read %s: %m", job->stdin_path);
    if (!stderr_pipe_open(&streams->errors, job))
        return sandbox_fail(error, "cannot make a pipe: %m");
    int errors_fd = streams->errors.write_fd < 0 ? job->stderr_fd : streams->errors.write_fd;
    const int given[] = {job->stdin_path ? streams->input_fd : job->stdin_fd, job->stdout_fd,
                         errors_fd};
    for (int i = 0; i < 3; i++) {
        int fd = streams->fds[i] = given[i] < 0 ? null_fd : given[i];
        struct stat status;
        /* A folder would be a way out of the job's root. */
        if (fstat(fd, &status) != 0 || S_ISDIR(status.st_mode))
            return sandbox_fail(error, "the job's descriptor %d is not a file or a pipe", i);
        if (identity->is_from_root)
            allow_reopening(fd, &status, i == STDIN_FILENO ? S_IROTH : S_IWOTH);
    }
    return true;
}

void streams_close(Streams *streams)
{
    sandbox_close_fd(&streams->input_fd);
    stderr_pipe_close(&streams->errors);
}

static int64_t length_bytes(int fd)
{
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

bool streams_are_too_long(const SandboxJob *job, int64_t folder_bytes)
{
    int64_t limit_bytes = job->limits.output_bytes;
    int64_t output_bytes = length_bytes(job->stdout_fd);
    switch (job->output_rule) {
    case SANDBOX_OUTPUT_CUT_ERRORS:
        return output_bytes > limit_bytes;
    case SANDBOX_OUTPUT_TOGETHER:
        return output_bytes + length_bytes(job->stderr_fd) + folder_bytes > limit_bytes;
    case SANDBOX_OUTPUT_EACH:
        break;
    }
    return output_bytes > limit_bytes || length_bytes(job->stderr_fd) > limit_bytes;
}
