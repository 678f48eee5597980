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
#include "tester/sandbox/slot/metadata.h"

static const SyscallDecision proceed = {.kind = DECISION_PROCEED};

static SyscallDecision answer(int64_t value)
{
    return (SyscallDecision){.kind = DECISION_ANSWER, .value = value};
}

static SyscallDecision judge_clone(Syscall *call)
{
    bool is_thread = (call->arguments[0] & (CLONE_THREAD | FILTER_ESCAPING_FLAGS)) == CLONE_THREAD;
    return (SyscallDecision){.kind = is_thread ? DECISION_THREAD : DECISION_VIOLATION};
}

static SyscallDecision judge_mmap(Syscall *call)
{
    uint64_t kib = MIN(call->arguments[1] / 1024, (uint64_t)SANDBOX_LIMIT_MAX);
    return (SyscallDecision){.kind = DECISION_SHARED_MEMORY,
                             .value = (int64_t)roundup(kib + !kib, 4)};
}

/* As in a pid namespace, processes outside the job seem not to exist. */
static SyscallDecision judge_signal(Syscall *call)
{
    pid_t target = (pid_t)call->arguments[0];
    pid_t group = call->child->pid;
    bool is_own = target > 0 ? getpgid(target) == group : !target || target == -group;
    return is_own ? proceed : answer(-ESRCH);
}

static SyscallDecision change_mode(const Syscall *call, int file, uint64_t mode)
{
    if (file < 0)
        return answer(-errno);
    if (!path_is_within(path_behind_fd(file).text, call->slot->stage.work))
        return answer(-EPERM);
    return answer(chmod(path_of_fd(file).text, mode & ACCESSPERMS) == 0 ? 0 : -errno);
}

static SyscallDecision change_mode_at(Syscall *call, int folder_fd, uint64_t address, uint64_t mode)
{
    Path name;
    AUTO_CLOSE int file =
        call_read_path(call, address, &name) ? call_open(call, folder_fd, name.text, 0) : -1;
    return change_mode(call, file, mode);
}

static SyscallDecision judge_chmod(Syscall *call)
{
    return change_mode_at(call, AT_FDCWD, call->arguments[0], call->arguments[1]);
}

static SyscallDecision judge_fchmodat(Syscall *call)
{
    return change_mode_at(call, (int)call->arguments[0], call->arguments[1], call->arguments[2]);
}

static SyscallDecision judge_fchmod(Syscall *call)
{
    AUTO_CLOSE int file = call_open(call, (int)call->arguments[0], "", AT_EMPTY_PATH);
    return change_mode(call, file, call->arguments[1]);
}

/* The kernel lets no slot hand over an O_PATH descriptor, so the job opens the path again, and may
 * have changed it by then. That gains it nothing: metadata.c checks every use of a descriptor. */
static SyscallDecision open_path(Syscall *call, int folder_fd, uint64_t address, uint64_t flags)
{
    if (call->slot->shows_sizes)
        return proceed;
    int refusal =
        metadata_check_path(call, folder_fd, address, flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0);
    return refusal ? answer(refusal) : proceed;
}

static SyscallDecision judge_open(Syscall *call)
{
    return open_path(call, AT_FDCWD, call->arguments[0], call->arguments[1]);
}

static SyscallDecision judge_openat(Syscall *call)
{
    return open_path(call, (int)call->arguments[0], call->arguments[1], call->arguments[2]);
}

static const struct {
    const char *name;
    SyscallDecision (*judge)(Syscall *call);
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
    {"open", judge_open},
    {"openat", judge_openat},
};

static SyscallDecision judge(Syscall *call, const char *name)
{
    int64_t value = 0;
    if (name && metadata_answer(call, name, &value))
        return answer(value);
    for (size_t i = 0; name && i < COUNT_OF(judges); i++)
        if (strcmp(name, judges[i].name) == 0)
            return judges[i].judge(call);
    return (SyscallDecision){.kind = DECISION_VIOLATION};
}

bool referee_hear(const Child *child, const SlotProcess *slot, SyscallDecision *ruling)
{
    struct seccomp_notif notice = {0};
    if (ioctl(child->referee_fd, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return false;
    const char *name = filter_call_name(notice.data.arch, notice.data.nr);
    Syscall call = {(pid_t)notice.pid, notice.id, notice.data.args, child, slot, .memory_fd = -1};
    *ruling = judge(&call, name);
    sandbox_close_fd(&call.memory_fd);
    ruling->call = name ? name : "a call of another ABI";
    ruling->id = notice.id;
    return true;
}

void referee_answer(const Child *child, const SyscallDecision *ruling)
{
    struct seccomp_notif_resp response = {.id = ruling->id};
    if (ruling->kind != DECISION_ANSWER)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (ruling->value < 0)
        response.error = (int)ruling->value;
    else
        response.val = ruling->value;
    ioctl(child->referee_fd, SECCOMP_IOCTL_NOTIF_SEND, &response);
}
