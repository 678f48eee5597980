/* A referred call waits in the kernel until the slot answers. Its arguments cannot change
 * meanwhile, but memory that they point to can, from another thread. So a call is let through on
 * the strength of its arguments alone; one that names a file is carried out here instead, on the
 * very file that was checked. A referred call that has no judge below is a violation. */
#include "tester/sandbox/slot/referee.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/filter.h"

typedef struct {
    pid_t task;
    const __u64 *arguments;
    pid_t group;
    const Stage *stage;
} Call;

static const Ruling proceed = {.kind = RULING_PROCEED};

static Ruling answer(int64_t value)
{
    return (Ruling){.kind = RULING_ANSWER, .value = value};
}

/* May stop short, at the end of a mapping. */
static bool read_memory(const Call *call, uint64_t address, void *bytes, size_t size)
{
    AUTO_CLOSE int memory = proc_open(call->task, "mem", O_RDONLY);
    return memory >= 0 && pread(memory, bytes, size, (off_t)address) > 0;
}

static Ruling judge_clone(const Call *call)
{
    bool is_thread = (call->arguments[0] & (CLONE_THREAD | FILTER_ESCAPING_FLAGS)) == CLONE_THREAD;
    return (Ruling){.kind = is_thread ? RULING_THREAD : RULING_VIOLATION};
}

static Ruling judge_mmap(const Call *call)
{
    uint64_t kib = MIN(call->arguments[1] / 1024, (uint64_t)SANDBOX_LIMIT_MAX);
    return (Ruling){.kind = RULING_SHARED_MEMORY, .value = (int64_t)roundup(kib + !kib, 4)};
}

/* As in a pid namespace, processes outside the job seem not to exist. */
static Ruling judge_signal(const Call *call)
{
    pid_t target = (pid_t)call->arguments[0];
    bool is_own = target > 0 ? getpgid(target) == call->group : !target || target == -call->group;
    return is_own ? proceed : answer(-ESRCH);
}

static Ruling change_mode(const Call *call, int file, uint64_t mode)
{
    Path link = path_of_fd(file);
    Path path = {""};
    if (readlink(link.text, path.text, sizeof path.text - 1) < 0 ||
        !path_is_within(path.text, call->stage->work))
        return answer(-EPERM);
    return answer(chmod(link.text, mode & ACCESSPERMS) == 0 ? 0 : -errno);
}

static int open_descriptor(const Call *call, int fd)
{
    return proc_open(call->task, fd == AT_FDCWD ? "cwd" : path_format("fd/%d", fd).text, O_PATH);
}

static Ruling change_mode_at(const Call *call, int folder_fd, uint64_t address, uint64_t mode)
{
    Path name = {""};
    if (!read_memory(call, address, name.text, sizeof name.text - 1))
        return answer(-EFAULT);
    /* glibc changes a mode without following links by way of /proc/self, which here is the slot. */
    if (path_is_within(name.text, "/proc/self"))
        name = path_format("/proc/%d%s", call->task, name.text + strlen("/proc/self"));
    AUTO_CLOSE int folder = open_descriptor(call, folder_fd);
    AUTO_CLOSE int file = openat(folder, name.text, O_PATH | O_CLOEXEC);
    return file < 0 ? answer(-errno) : change_mode(call, file, mode);
}

static Ruling judge_chmod(const Call *call)
{
    return change_mode_at(call, AT_FDCWD, call->arguments[0], call->arguments[1]);
}

static Ruling judge_fchmodat(const Call *call)
{
    return change_mode_at(call, (int)call->arguments[0], call->arguments[1], call->arguments[2]);
}

static Ruling judge_fchmod(const Call *call)
{
    AUTO_CLOSE int file = open_descriptor(call, (int)call->arguments[0]);
    return file < 0 ? answer(-EBADF) : change_mode(call, file, call->arguments[1]);
}

static const struct {
    const char *name;
    Ruling (*judge)(const Call *call);
} judges[] = {
    {"clone", judge_clone},
    {"mmap", judge_mmap},
    {"kill", judge_signal},
    {"tkill", judge_signal},
    {"tgkill", judge_signal},
    {"rt_sigqueueinfo", judge_signal},
    {"rt_tgsigqueueinfo", judge_signal},
    {"chmod", judge_chmod},
    {"fchmod", judge_fchmod},
    {"fchmodat", judge_fchmodat},
};

bool referee_hear(const Child *child, const Stage *stage, Ruling *ruling)
{
    struct seccomp_notif notice = {0};
    if (ioctl(child->referee_fd, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return false;
    const char *name = filter_call_name(notice.data.arch, notice.data.nr);
    Call call = {(pid_t)notice.pid, notice.data.args, child->pid, stage};
    *ruling = (Ruling){.kind = RULING_VIOLATION};
    for (size_t i = 0; name && i < COUNT_OF(judges); i++)
        if (strcmp(name, judges[i].name) == 0)
            *ruling = judges[i].judge(&call);
    ruling->call = name ? name : "a call of another ABI";
    ruling->id = notice.id;
    return true;
}

void referee_answer(const Child *child, const Ruling *ruling)
{
    struct seccomp_notif_resp response = {.id = ruling->id};
    if (ruling->kind == RULING_ANSWER)
        response.error = (int)ruling->value;
    else
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(child->referee_fd, SECCOMP_IOCTL_NOTIF_SEND, &response);
}
