/* The child borrows the slot's memory and descriptor table, and the slot sleeps until it has called
 * execve. Nothing is copied, the child reports a failure by storing it, and the descriptor that it
 * gets for its filter is at once the slot's. Each job loads its own filter: one inherited from the
 * slot would have to allow all that the slot does. */
#include "tester/sandbox/slot/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/family.h"
#include "tester/sandbox/slot/filter.h"
#include "tester/sandbox/slot/landlock.h"
#include "tester/sandbox/slot/root.h"

#define MAX_OPEN_FILES 512
#define SPARE_TASKS 512
/* From Linux 5.19 on, this keeps signals from interrupting a call that the slot has taken up. */
#define WAIT_KILLABLE_RECV (1L << 5)

typedef struct {
    Child *child;
    const SlotProcess *slot;
    const SandboxJob *job;
    const Streams *streams;
    int rules; /* Landlock's, or -1. */
    const char *failed_step;
    int cause;
} Launch;

int64_t now_mono_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static bool set_environment(const Stage *stage, const char *const *additions)
{
    clearenv();
    bool is_set = setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1) == 0 &&
                  setenv("HOME", stage->job_work, 1) == 0 &&
                  setenv("TMPDIR", stage->job_work, 1) == 0 && setenv("LANG", "C.UTF-8", 1) == 0;
    for (; is_set && additions && *additions; additions++)
        is_set = putenv((char *)*additions) == 0;
    return is_set;
}

static bool limit(int resource, int64_t amount)
{
    return setrlimit(resource, &(struct rlimit){amount, amount}) == 0;
}

/* For a limit that is only a backstop, a lower one that we inherited will do. */
static bool limit_at_most(int resource, int64_t amount)
{
    struct rlimit old;
    return limit(resource, amount) ||
           (getrlimit(resource, &old) == 0 && limit(resource, (int64_t)old.rlim_max));
}

static bool limit_stack(const Launch *launch)
{
    const SandboxLimits *limits = &launch->job->limits;
    return limit(RLIMIT_STACK, (limits->stack_kib ? limits->stack_kib : limits->memory_kib) * 1024);
}

/* The slot itself holds a job to its time and tasks; these bind it if the slot falls behind.
 * RLIMIT_NPROC may count the user's other tasks, which are at most all that the machine has. */
static bool set_limits(const Launch *launch)
{
    const SandboxLimits *limits = &launch->job->limits;
    struct sysinfo machine = {0};
    if (!launch->slot->stage.is_mounted)
        sysinfo(&machine);
    /* One byte more than allowed tells a file that passed the limit from one that met it. A core
     * size of 1, unlike 0, also stops a dump that would go to a program. */
    return limit(RLIMIT_FSIZE, limits->output_bytes + 1) && limit_at_most(RLIMIT_CORE, 1) &&
           limit_at_most(RLIMIT_CPU, MIN(limits->cpu_ms / 1000 + 2, INT32_MAX)) &&
           limit_at_most(RLIMIT_NPROC, (int64_t)machine.procs + limits->tasks + SPARE_TASKS) &&
           limit_at_most(RLIMIT_NOFILE, MAX_OPEN_FILES) && limit_at_most(RLIMIT_SIGPENDING, 4096);
}

static bool enter_folder(const Launch *launch)
{
    const Stage *stage = &launch->slot->stage;
    return (!stage->is_mounted || root_enter()) && chdir(stage->job_work) == 0;
}

static bool drop_rights(const Launch *launch)
{
    /* A change of ids clears the signal, so it comes after. */
    return setpgid(0, 0) == 0 && identity_drop(&launch->slot->identity) &&
           prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

static bool unblock_signals(const Launch *launch)
{
    sigset_t none;
    return sigemptyset(&none) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static bool ask_to_be_traced(const Launch *launch)
{
    return !family_is_traced(launch->job) || ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0;
}

static bool enter_landlock(const Launch *launch)
{
    if (launch->rules < 0)
        return true;
    if (!launch->slot->stage.is_mounted) {
        launch->child->proc_fd = open("/proc/self", O_PATH | O_CLOEXEC);
        if (!landlock_allow_reading(launch->rules, launch->child->proc_fd))
            return false;
    }
    return landlock_enter(launch->rules);
}

static bool answers_stat(const SlotProcess *slot)
{
    return !slot->stage.is_mounted && !slot->shows_sizes;
}

static int install_filter(FilterTraits traits, long flags)
{
    /* Before Linux 5.16, a filter would otherwise switch on mitigations that slow the job. */
    flags |= SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter_programs[traits]);
}

static bool load_filter(const Launch *launch)
{
    FilterTraits traits =
        (launch->job->profile == SANDBOX_PROFILE_SOLUTION ? 0 : FILTER_PROCESSES) |
        (launch->slot->stage.is_mounted ? 0 : FILTER_EXPOSED) |
        (answers_stat(launch->slot) ? FILTER_METADATA : 0);
    int fd = install_filter(traits, WAIT_KILLABLE_RECV);
    launch->child->referee_fd = fd < 0 && errno == EINVAL ? install_filter(traits, 0) : fd;
    return launch->child->referee_fd >= 0;
}

static bool take_streams(const Launch *launch)
{
    if (close_range(3, ~0U, CLOSE_RANGE_UNSHARE | CLOSE_RANGE_CLOEXEC) != 0)
        return false;
    for (int i = 0; i < 3; i++)
        if (dup2(launch->streams->fds[i], i) < 0)
            return false;
    return true;
}

static const struct {
    bool (*take)(const Launch *launch);
    const char *name;
} steps[] = {
    {enter_folder, "enter the work folder"},
    {limit_stack, "set the stack limit (see `ulimit -H -s`)"},
    {drop_rights, "drop privileges"},
    {unblock_signals, "unblock signals"},
    {ask_to_be_traced,
     "trace the job (allow ptrace: `sysctl kernel.yama.ptrace_scope=1`, and no debugger)"},
    {enter_landlock, "enter Landlock"},
    {set_limits, "set resource limits"},
    {load_filter, "load the system call filter"},
    {take_streams, "pass on the standard streams"},
};

static int become_job(void *argument)
{
    Launch *launch = argument;
    size_t step = 0;
    while (step < COUNT_OF(steps) && steps[step].take(launch))
        step++;
    if (step == COUNT_OF(steps)) {
        launch->child->start_mono_us = now_mono_us();
        execvp(launch->job->argv[0], (char *const *)launch->job->argv);
    }
    launch->cause = errno;
    launch->failed_step = step < COUNT_OF(steps) ? steps[step].name : NULL;
    _exit(EXIT_FAILURE);
}

bool launch(Child *child, const SlotProcess *slot, const SandboxJob *job, const Streams *streams,
            SandboxError *error)
{
    AUTO_CLOSE int rules = -1;
    PathList *own_paths = answers_stat(slot) ? &child->own_paths : NULL;
    if (slot->layers & SANDBOX_LAYER_LANDLOCK &&
        (rules = landlock_rules(slot, job, streams, own_paths)) < 0)
        return sandbox_fail(error, "cannot make Landlock's rules: %m");
    if (!set_environment(&slot->stage, job->envp))
        return sandbox_fail(error, "cannot set the job's environment: %m");

    /* execvp copies the arguments' pointers to the stack when it runs a script. */
    static _Alignas(16) char stack[4 << 20];
    Launch plan = {.child = child, .slot = slot, .job = job, .streams = streams, .rules = rules};
    int flags = CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_PIDFD | SIGCHLD;
    child->pid = clone(become_job, stack + sizeof stack, flags, &plan, &child->pid_fd);
    if (child->pid < 0)
        return sandbox_fail(error, "cannot start a process: %m");
    if (plan.cause == 0)
        return true;
    waitpid(child->pid, NULL, 0);
    if (plan.failed_step)
        return sandbox_fail(error, "cannot %s: %s", plan.failed_step, strerror(plan.cause));
    return sandbox_fail(error, "cannot run %s: %s", job->argv[0], strerror(plan.cause));
}

void child_close(Child *child)
{
    sandbox_close_fd(&child->pid_fd);
    sandbox_close_fd(&child->referee_fd);
    sandbox_close_fd(&child->proc_fd);
    toolchain_clear(&child->own_paths);
}
