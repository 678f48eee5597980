/* A process that ignores SIGCHLD has its children reaped by the kernel, which then forgets their
 * CPU time. No filter can prevent that, for the request lies in the job's memory. But the kernel
 * tells a tracer of every death before it tells the parent. So the slot traces each job that may
 * start processes, and reads every process's own clock as it dies. It stops a task only where
 * ptrace insists, at a birth and at a signal, and lets it go on at once.
 *
 * A tracer also sees the address of a fault. So a job whose stack has a limit of its own is traced
 * too. Any other job is one process, which is the slot's child, and is not traced. */
#include "tester/sandbox/slot/family.h"

#include <errno.h>
#include <linux/audit.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/filter.h"
#include "tester/sandbox/slot/overflow.h"

#define TRACE_OPTIONS \
    (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL)
/* After this many events, the slot sees whether a sample is due. */
#define EVENTS_AT_ONCE 16

static bool has_own_stack_limit(const SandboxJob *job)
{
    return job->limits.stack_kib && job->limits.stack_kib < job->limits.memory_kib;
}

bool family_is_traced(const SandboxJob *job)
{
    return job->profile != SANDBOX_PROFILE_SOLUTION || has_own_stack_limit(job);
}

static void *as_pointer(intptr_t number)
{
    return (void *)number; // NOLINT(performance-no-int-to-ptr): ptrace and tsearch take it so.
}

static int compare_ids(const void *one, const void *other)
{
    return (int)((intptr_t)one - (intptr_t)other);
}

static void enrol(Family *family, pid_t task)
{
    if (!tsearch(as_pointer(task), &family->living, compare_ids))
        abort();
}

/* With its threads and without its children. A thread's id has no such clock, and gives 0. */
static int64_t process_cpu_us(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

/* Leaves the event in place. Its si_pid is 0 if there is none. */
static siginfo_t peek(int flags)
{
    siginfo_t event = {0};
    waitid(P_ALL, 0, &event, WEXITED | WNOWAIT | __WALL | flags);
    return event;
}

/* Only PTRACE_SEIZE lets a job stop and continue its own processes, and only PTRACE_TRACEME holds
 * the first one before its first instruction. SIGSTOP holds it between the two. */
static bool seize(pid_t first)
{
    siginfo_t event = peek(0);
    if (event.si_code != CLD_TRAPPED || event.si_status != SIGTRAP)
        return true; /* It dies of an execve that failed halfway. */
    return ptrace(PTRACE_DETACH, first, NULL, as_pointer(SIGSTOP)) == 0 &&
           ptrace(PTRACE_SEIZE, first, NULL, as_pointer(TRACE_OPTIONS)) == 0 &&
           kill(first, SIGCONT) == 0;
}

bool family_adopt(Family *family, const SandboxJob *job, pid_t first, SandboxError *error)
{
    *family = (Family){.first = first,
                       .watches_stack = has_own_stack_limit(job),
                       .news_fd = -1,
                       .delay = delay_start(job)};
    enrol(family, first);
    if (!family_is_traced(job))
        return true;
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    family->news_fd = signalfd(-1, &news, SFD_CLOEXEC | SFD_NONBLOCK);
    return (family->news_fd >= 0 && seize(first)) ||
           sandbox_fail(error, "cannot trace the job: %m");
}

/* A signal can make a call that waits for the referee fail with EINTR, which no program expects of
 * stat. This changes the kernel's inner code from "restart if the handler asks" to "restart". */
static void restart_referred_call(pid_t task)
{
#ifdef __x86_64__
    enum { ERESTARTSYS = 512, ERESTARTNOINTR = 513 };
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, task, NULL, &registers) != 0 ||
        (int64_t)registers.rax != -ERESTARTSYS ||
        !filter_call_name(AUDIT_ARCH_X86_64, (int)registers.orig_rax))
        return;
    registers.rax = -ERESTARTNOINTR;
    ptrace(PTRACE_SETREGS, task, NULL, &registers);
#endif
}

static void resume(Family *family, pid_t task, int status)
{
    int event = status >> 8;
    int signal = status & 0xff;
    enrol(family, task);
    if (!event)
        restart_referred_call(task);
    if (status == SIGSEGV && family->watches_stack)
        family->has_overflowed |= overflow_has_stopped(task);
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
        ptrace(PTRACE_LISTEN, task, NULL, NULL);
    else
        ptrace(PTRACE_CONT, task, NULL, as_pointer(event ? 0 : signal));
}

/* A process that its parent never waits for comes here again, as an orphan. */
static void reap(Family *family, pid_t task)
{
    if (tdelete(as_pointer(task), &family->living, compare_ids)) {
        family->ended_cpu_us += process_cpu_us(task);
        if (family->delay.has_begun)
            delay_note_end(&family->delay, task, family_cpu_us(family));
    }
    struct rusage usage = {0};
    wait4(task, task == family->first ? &family->first_status : NULL, __WALL, &usage);
    family->peak_kib = MAX(family->peak_kib, usage.ru_maxrss);
}

static void attend_to(Family *family, const siginfo_t *event)
{
    if (event->si_code == CLD_TRAPPED)
        resume(family, event->si_pid, event->si_status);
    else
        reap(family, event->si_pid);
}

bool family_attend(Family *family)
{
    struct signalfd_siginfo news;
    if (read(family->news_fd, &news, sizeof news) < 0 && errno != EAGAIN)
        return false;
    for (int i = 0; i < EVENTS_AT_ONCE; i++) {
        siginfo_t event = peek(WNOHANG);
        /* Until the first process is reaped, no other group can take its number. */
        if (!event.si_pid || (event.si_pid == family->first && event.si_code != CLD_TRAPPED))
            return false;
        attend_to(family, &event);
    }
    return true;
}

static void add_cpu(const void *node, VISIT visit, void *total_us)
{
    if (visit == postorder || visit == leaf)
        *(int64_t *)total_us += process_cpu_us((pid_t)(intptr_t) * (void *const *)node);
}

int64_t family_cpu_us(const Family *family)
{
    int64_t total_us = family->ended_cpu_us;
    twalk_r(family->living, add_cpu, &total_us);
    return total_us;
}

static void keep(void *id)
{
}

void family_bury(Family *family)
{
    kill(-family->first, SIGKILL);
    for (siginfo_t event; (event = peek(0)).si_pid;)
        attend_to(family, &event);
    /* A thread that calls execve leaves its id without dying. */
    tdestroy(family->living, keep);
    family->living = NULL;
    sandbox_close_fd(&family->news_fd);
}
