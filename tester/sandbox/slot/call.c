/* The slot has the job's rights, but /proc/self is another folder to it, and /dev/stdin and any
 * link of the job's may lead there. Landlock also keeps the job, but not the slot, from the open
 * files of other processes. So the slot follows a path one name at a time. */
#include "tester/sandbox/slot/call.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"

#define MAX_LINKS 40 /* In one path, as for the kernel. */

static int fail_with(int cause)
{
    errno = cause;
    return -1;
}

static bool open_memory(Syscall *call)
{
    if (call->memory_fd < 0)
        call->memory_fd = proc_open(call->task, "mem", O_RDWR);
    return call->memory_fd >= 0;
}

bool call_read_path(Syscall *call, uint64_t address, Path *out_path)
{
    if (!open_memory(call))
        return false;
    /* This may stop short, at the end of a mapping. */
    ssize_t count = pread(call->memory_fd, out_path->text, sizeof out_path->text, (off_t)address);
    errno = count == sizeof out_path->text ? ENAMETOOLONG : EFAULT;
    return count > 0 && memchr(out_path->text, '\0', count);
}

bool call_write(Syscall *call, uint64_t address, const void *bytes, size_t size)
{
    /* A caller that has stopped waiting may have put the memory to another use. */
    if (!open_memory(call) ||
        ioctl(call->child->referee_fd, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) != 0)
        return false;
    ssize_t count = pwrite(call->memory_fd, bytes, size, (off_t)address);
    errno = EFAULT;
    return count == (ssize_t)size;
}

bool call_owns_proc_path(const Syscall *call, const char *path)
{
    if (strncmp(path, "/proc/", strlen("/proc/")) != 0)
        return false;
    pid_t task = (pid_t)strtol(path + strlen("/proc/"), NULL, 10);
    return task > 0 && getpgid(task) == call->child->pid;
}

static pid_t process_of(pid_t task)
{
    char text[512];
    proc_read(task, "status", text, sizeof text);
    return (pid_t)proc_value(text, "\nTgid:");
}

bool call_read_link(const Syscall *call, int link, Path *out_target)
{
    Path path = path_behind_fd(link);
    if (strcmp(path.text, "/proc/self") == 0)
        *out_target = path_format("%d", process_of(call->task));
    else if (strcmp(path.text, "/proc/thread-self") == 0)
        *out_target = path_format("%d/task/%d", process_of(call->task), call->task);
    else
        *out_target = path_of_link(link, "");
    return out_target->text[0];
}

typedef struct {
    const Syscall *call;
    int link_count;
} PathWalk;

static int walk_path(PathWalk *walk, int folder, const char *path, bool follows_last);

static int walk_name(PathWalk *walk, int folder, const char *name, bool follows)
{
    int file = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (file < 0 || !follows || (fstat(file, &status) == 0 && !S_ISLNK(status.st_mode)))
        return file;
    AUTO_CLOSE int link = file;
    if (++walk->link_count > MAX_LINKS)
        return fail_with(ELOOP);
    /* Such a link leads to an open file, which may have no name. */
    if (call_owns_proc_path(walk->call, path_behind_fd(link).text))
        return openat(folder, name, O_PATH | O_CLOEXEC);
    Path target;
    return call_read_link(walk->call, link, &target) ? walk_path(walk, folder, target.text, true)
                                                     : -1;
}

static int walk_path(PathWalk *walk, int folder, const char *path, bool follows_last)
{
    int file = *path == '/' ? open("/", O_PATH | O_CLOEXEC) : fcntl(folder, F_DUPFD_CLOEXEC, 0);
    while (file >= 0 && *path) {
        path += strspn(path, "/");
        size_t length = strcspn(path, "/");
        AUTO_CLOSE int parent = file;
        if (length > NAME_MAX)
            return fail_with(ENAMETOOLONG);
        char name[NAME_MAX + 1] = "."; /* After a slash at the end. */
        memcpy(name, path, length);
        path += length;
        file = walk_name(walk, parent, name, follows_last || *path);
    }
    return file;
}

static int open_descriptor(const Syscall *call, int fd)
{
    int file =
        proc_open(call->task, fd == AT_FDCWD ? "cwd" : path_format("fd/%d", fd).text, O_PATH);
    return file < 0 && errno == ENOENT ? fail_with(EBADF) : file;
}

int call_open(const Syscall *call, int folder_fd, const char *path, int flags)
{
    if (!*path)
        return flags & AT_EMPTY_PATH ? open_descriptor(call, folder_fd) : fail_with(ENOENT);
    AUTO_CLOSE int folder = -1;
    if (*path != '/' && (folder = open_descriptor(call, folder_fd)) < 0)
        return -1;
    /* Most paths have no link, and a compiler asks about thousands. */
    bool follows_last = !(flags & AT_SYMLINK_NOFOLLOW);
    struct open_how how = {.flags = O_PATH | O_CLOEXEC | (follows_last ? 0 : O_NOFOLLOW),
                           .resolve = RESOLVE_NO_SYMLINKS};
    int file = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
    if (file >= 0 || errno == ENOENT)
        return file;
    return walk_path(&(PathWalk){.call = call}, folder, path, follows_last);
}
