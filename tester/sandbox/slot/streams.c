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

static bool open_input(Streams *streams, const char *path, const Identity *identity)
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

bool streams_open(Streams *streams, const SandboxJob *job, const Identity *identity, int null_fd,
                  SandboxError *error)
{
    if (job->stdin_path && !open_input(streams, job->stdin_path, identity))
        return sandbox_fail(error, "cannot read %s: %m", job->stdin_path);
    const int given[] = {job->stdin_path ? streams->input_fd : job->stdin_fd, job->stdout_fd,
                         job->stderr_fd};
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
}

static bool is_longer(int fd, int64_t bytes)
{
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > bytes;
}

bool streams_are_too_long(const SandboxJob *job)
{
    return is_longer(job->stdout_fd, job->limits.output_bytes) ||
           is_longer(job->stderr_fd, job->limits.output_bytes);
}
