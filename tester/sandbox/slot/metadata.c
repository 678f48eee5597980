/* Landlock has no rule for stat, and the size of an answer can tell YES from NO. So the slot does
 * such calls for the job. It opens the file once, checks where that open file lies, and answers
 * from the same open file: nothing that the job changes meanwhile can matter. As with namespaces,
 * the job sees what it may read and the folders above that, and all else seems not to exist.
 *
 * A descriptor is checked like a path, because O_PATH opens any file. */
#include "tester/sandbox/slot/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"

bool metadata_can_be_guarded(const JobUser *identity)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return true; /* In doubt, a job had better fail than see too much. */
    AUTO_CLOSE int ready = ends[0];
    pid_t pid = fork();
    if (pid == 0) {
        /* As a job is after execve. */
        identity_drop(identity);
        prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
        close(ends[1]);
        pause();
        _exit(0);
    }
    close(ends[1]);
    if (pid < 0 || read(ready, &(char){0}, 1) != 0)
        return true;
    identity_lower(identity);
    AUTO_CLOSE int memory = proc_open(pid, "mem", O_RDWR);
    bool is_refused = memory < 0 && (errno == EACCES || errno == EPERM || errno == EROFS);
    kill(pid, SIGKILL);
    identity_raise(identity);
    waitpid(pid, NULL, 0);
    return !is_refused;
}

static bool is_path_visible(const Syscall *call, const char *path)
{
    /* Pipes, sockets and memory files, which call_open finds only if they are the job's. */
    if (*path != '/' || strncmp(path, "/memfd:", strlen("/memfd:")) == 0)
        return *path;
    return strcmp(path, "/proc") == 0 || call_owns_proc_path(call, path) ||
           toolchain_shows(&call->child->own_paths, path) ||
           toolchain_shows(&call->slot->toolchain, path);
}

/* A link on the way to a visible file must be visible too, or realpath would fail. One in /proc
 * tells the name of an open file, so it is visible only if that is. */
static bool is_visible(const Syscall *call, int file)
{
    Path path = path_behind_fd(file);
    if (!path_is_within(path.text, "/proc") && is_path_visible(call, path.text))
        return true;
    AUTO_CLOSE int target = path.text[0] == '/' && path_of_link(file, "").text[0]
                                ? call_open(call, AT_FDCWD, path.text, 0)
                                : fcntl(file, F_DUPFD_CLOEXEC, 0);
    return target >= 0 && is_path_visible(call, path_behind_fd(target).text);
}

static int open_visible(Syscall *call, int folder_fd, uint64_t path_address, int flags)
{
    Path path;
    path.text[0] = '\0';
    if ((path_address || !(flags & AT_EMPTY_PATH)) && !call_read_path(call, path_address, &path))
        return -1;
    int file = call_open(call, folder_fd, path.text, flags);
    if (file >= 0 && !is_visible(call, file)) {
        sandbox_close_fd(&file);
        errno = ENOENT;
    }
    return file;
}

int metadata_check_path(Syscall *call, int folder_fd, uint64_t path_address, int flags)
{
    AUTO_CLOSE int file = open_visible(call, folder_fd, path_address, flags);
    return file < 0 ? -errno : 0;
}

/* Each of these gets the arguments that follow the path, and gives -1 with errno if it fails. */

static int64_t do_stat(Syscall *call, int file, const __u64 *rest)
{
    struct stat status = {0};
    return fstat(file, &status) == 0 && call_write(call, rest[0], &status, sizeof status) ? 0 : -1;
}

static int64_t do_statx(Syscall *call, int file, const __u64 *rest)
{
    struct statx status = {0};
    if (statx(file, "", AT_EMPTY_PATH, (unsigned)rest[1], &status) != 0)
        return -1;
    return call_write(call, rest[2], &status, sizeof status) ? 0 : -1;
}

static int64_t do_access(Syscall *call, int file, const __u64 *rest)
{
    return syscall(SYS_faccessat2, file, "", (int)rest[0], AT_EMPTY_PATH | AT_EACCESS);
}

static int64_t do_readlink(Syscall *call, int file, const __u64 *rest)
{
    Path target;
    if ((int)rest[1] <= 0 || !path_of_link(file, "").text[0] ||
        !call_read_link(call, file, &target)) {
        errno = EINVAL;
        return -1;
    }
    size_t size = MIN(strlen(target.text), (size_t)(int)rest[1]);
    return call_write(call, rest[0], target.text, size) ? (int64_t)size : -1;
}

typedef struct {
    const char *name;
    int64_t (*carry_out)(Syscall *call, int file, const __u64 *rest);
    bool has_descriptor; /* The first argument. */
    bool has_path;       /* The next. */
    int flags_argument;  /* 0 if there is none. */
    int flags;           /* Those that it always has. */
} SyscallForm;

static const SyscallForm forms[] = {
    {"stat", do_stat, .has_path = true},
    {"lstat", do_stat, .has_path = true, .flags = AT_SYMLINK_NOFOLLOW},
    {"fstat", do_stat, .has_descriptor = true, .flags = AT_EMPTY_PATH},
    {"newfstatat", do_stat, .has_descriptor = true, .has_path = true, .flags_argument = 3},
    {"statx", do_statx, .has_descriptor = true, .has_path = true, .flags_argument = 2},
    {"access", do_access, .has_path = true},
    {"faccessat", do_access, .has_descriptor = true, .has_path = true},
    {"faccessat2", do_access, .has_descriptor = true, .has_path = true, .flags_argument = 3},
    {"readlink", do_readlink, .has_path = true, .flags = AT_SYMLINK_NOFOLLOW},
    {"readlinkat", do_readlink, .has_descriptor = true, .has_path = true,
     .flags = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH},
};

static int64_t carry_out(Syscall *call, const SyscallForm *form)
{
    const __u64 *rest = call->arguments;
    int folder_fd = form->has_descriptor ? (int)*rest++ : AT_FDCWD;
    uint64_t path_address = form->has_path ? *rest++ : 0;
    int flags = form->flags_argument ? (int)call->arguments[form->flags_argument] : form->flags;
    AUTO_CLOSE int file = open_visible(call, folder_fd, path_address, flags);
    int64_t value = file < 0 ? -1 : form->carry_out(call, file, rest);
    return value < 0 ? -errno : value;
}

bool metadata_answer(Syscall *call, const char *name, int64_t *out_value)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(name, forms[i].name) == 0) {
            *out_value = carry_out(call, &forms[i]);
            return true;
        }
    }
    return false;
}
