/* How the sandbox works.
 *
 *     caller ── socket ── keeper ── slot ── job
 *
 * The keeper only starts the slot and waits for it: a process cannot move itself into a new pid
 * namespace, nor leave a user namespace that turned out to be useless. It tries namespaces first,
 * and starts a second slot without them if the first one fails.
 *
 * The slot lists the paths that jobs may read (toolchain.c). With namespaces it builds a root out
 * of them (root.c); with Landlock it makes them the rules of each job (landlock.c). For each job it
 * sets out three folders (stage.c) and three streams (streams.c), and starts a child that gives up
 * its rights and takes on a system call filter (launch.c, policy/). It then samples the job
 * (watch.c, census.c), follows its processes (family.c) and answers the calls that the filter
 * passes up (referee.c, metadata.c). When the first process ends or a limit is passed, it kills
 * whatever is left and reports. */
#include "tester/sandbox/slot/slot.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/message.h"
#include "tester/sandbox/slot/landlock.h"
#include "tester/sandbox/slot/launch.h"
#include "tester/sandbox/slot/metadata.h"
#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/root.h"
#include "tester/sandbox/slot/streams.h"
#include "tester/sandbox/slot/watch.h"

#define NAMESPACES \
    (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS)

/* What jobs inherit must not depend on who started the slot. */
static void reset_inheritance(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    umask(022);
    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0);
    /* With huge pages, touching one byte would be charged as 2 MiB on some machines. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    /* If the machine runs out of memory after all, a job is the one to go. */
    proc_write(PROC_SELF, "oom_score_adj", "1000");
}

static bool stay_on_cpu(int cpu, SandboxError *error)
{
    if (cpu < 0)
        return true;
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    return sched_setaffinity(0, sizeof set, &set) == 0 ||
           sandbox_fail(error, "cannot use processor %d: %m", cpu);
}

static bool furnish(SlotProcess *slot, SandboxError *error)
{
    bool has_namespaces = slot->layers & SANDBOX_LAYER_NAMESPACES;
    /* The slot ends when its socket or its keeper does, and so gets to clean up. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    if (has_namespaces && !root_build(&slot->toolchain, error))
        return false;
    slot->null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (slot->null_fd < 0)
        return sandbox_fail(error, "cannot open /dev/null: %m");
    if (!identity_adopt(&slot->identity, error))
        return false;
    if (!has_namespaces && !toolchain_is_reachable(&slot->toolchain))
        identity_grant_passage(&slot->identity);
    if (slot->identity.pass_key &&
        !toolchain_hide_private(&slot->toolchain, &slot->identity, error))
        return false;
    slot->shows_sizes = !has_namespaces && !metadata_can_be_guarded(&slot->identity);
    return stage_open(&slot->stage, has_namespaces, &slot->identity, error);
}

/* The new process waits for its ids, and tells the keeper how its furnishing went. */
static void become_slot(SlotProcess *slot, int keeper_fd)
{
    SandboxReply reply;
    if (!sandbox_reply_receive(keeper_fd, &reply) || !reply.is_ok)
        _exit(EXIT_FAILURE);
    slot->keeper_fd = keeper_fd;
    reply.is_ok = furnish(slot, &reply.error);
    sandbox_reply_send(keeper_fd, &reply);
    if (!reply.is_ok)
        _exit(EXIT_FAILURE);
}

/* A stopped slot holds up its caller, and would charge the pause to its job. */
static void await_slot(pid_t pid, int *out_status, int options)
{
    while (waitpid(pid, out_status, options | WUNTRACED) == pid && WIFSTOPPED(*out_status))
        kill(pid, SIGKILL);
}

/* Returns only if the slot could not be made. */
static void become_keeper(const SlotProcess *slot, pid_t pid, int slot_fd, SandboxError *error)
{
    SandboxReply reply = {0};
    reply.is_ok = !(slot->layers & SANDBOX_LAYER_NAMESPACES) ||
                  identity_map(&slot->identity, pid, &reply.error);
    sandbox_reply_send(slot_fd, &reply);
    int status = 0;
    while (reply.is_ok && sandbox_stays_silent(slot_fd))
        await_slot(pid, &status, WNOHANG);
    if (reply.is_ok && !sandbox_reply_receive(slot_fd, &reply))
        reply.is_ok = sandbox_fail(&reply.error, "the slot died as it started");
    await_slot(pid, &status, 0);
    if (reply.is_ok)
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
    *error = reply.error;
}

static bool fork_slot(SlotProcess *slot, SandboxError *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sandbox_fail(error, "cannot make a socket: %m");
    long flags = slot->layers & SANDBOX_LAYER_NAMESPACES ? NAMESPACES : 0;
    pid_t pid = (pid_t)syscall(SYS_clone, flags | SIGCHLD, NULL, NULL, NULL, NULL);
    AUTO_CLOSE int keeper_end = ends[0];
    if (pid == 0) {
        sandbox_close_fd(&keeper_end); /* Or it would wait for ever if the keeper were killed. */
        become_slot(slot, ends[1]);
        return true;
    }
    sandbox_close_fd(&ends[1]);
    if (pid < 0)
        return sandbox_fail(error, "cannot start the slot: %m");
    become_keeper(slot, pid, keeper_end, error);
    return false;
}

bool slot_enter(SlotProcess *slot, const SandboxConfig *config, SandboxError *error)
{
    *slot = (SlotProcess){.layers = config->layers, .identity = identity_choose(config)};
    reset_inheritance();
    if (!stay_on_cpu(config->cpu, error) || !toolchain_list(&slot->toolchain, config, error))
        return false;

    SandboxError no_landlock = {"not asked for"};
    SandboxError no_namespaces = {"not asked for"};
    if (slot->layers & SANDBOX_LAYER_LANDLOCK && !landlock_is_available(&no_landlock))
        slot->layers &= ~SANDBOX_LAYER_LANDLOCK;
    if (slot->layers & SANDBOX_LAYER_NAMESPACES && fork_slot(slot, &no_namespaces))
        return true;
    slot->layers &= SANDBOX_LAYER_LANDLOCK;
    if (slot->layers)
        return fork_slot(slot, error);
    return sandbox_fail(
        error,
        "no sandbox is possible without namespaces (%s) or Landlock (%s); use Linux "
        "5.15 or later with \"landlock\" in its lsm= boot option, or allow user "
        "namespaces",
        no_namespaces.message, no_landlock.message);
}

static bool check_job(const SandboxJob *job, SandboxError *error)
{
    const SandboxLimits *limits = &job->limits;
    if (!job->argv || !job->argv[0])
        return sandbox_fail(error, "the job names no program");
    if (job->profile > SANDBOX_PROFILE_TOOL)
        return sandbox_fail(error, "the job has an unknown profile");
    if (limits->cpu_ms <= 0 || limits->wall_ms <= 0 || limits->memory_kib <= 0 ||
        limits->tasks <= 0)
        return sandbox_fail(error, "the limits on time, memory and tasks must be above zero");
    const int64_t amounts[] = {limits->cpu_ms,    limits->wall_ms,      limits->memory_kib,
                               limits->stack_kib, limits->output_bytes, limits->folder_bytes,
                               limits->files,     job->max_delay_ms};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (amounts[i] < 0 || amounts[i] > SANDBOX_LIMIT_MAX)
            return sandbox_fail(error, "a limit is negative or above SANDBOX_LIMIT_MAX");
    return true;
}

bool slot_run(SlotProcess *slot, const SlotOrder *order, SandboxResult *result, SandboxError *error)
{
    const SandboxJob *job = order->job;
    AUTO_STREAMS streams = STREAMS_INIT;
    AUTO_CHILD child = CHILD_INIT;
    if (!check_job(job, error) || !stage_set(&slot->stage, job, error) ||
        !streams_open(&streams, job, &slot->identity, slot->null_fd, error) ||
        !launch(&child, slot, job, &streams, error))
        return false;
    if (job->may_close_stdout && job->stdout_fd >= 0)
        dup3(slot->null_fd, job->stdout_fd, O_CLOEXEC);

    identity_lower(&slot->identity);
    bool is_watched = watch_job(slot, order, &child, &streams.errors, result, error);
    identity_raise(&slot->identity);
    return is_watched &&
           (order->collect_fd < 0 || stage_collect(&slot->stage, order->collect_fd, error));
}

void slot_leave(SlotProcess *slot)
{
    stage_close(&slot->stage);
}
