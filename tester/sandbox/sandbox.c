/* The caller's end of a slot: starts agon-sandbox with one end of a socket pair, and trades
 * messages with it. The slot lives as long as that socket does, so it ends with the caller's
 * process however that ends, and does not care which thread opened it.
 *
 * A slot that has work wakes many times a second. One that neither uses a processor nor waits for
 * one is stuck, as under a debugger or in a frozen cgroup, and is given up. */
#include "tester/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/message.h"

#define STUCK_S 5

struct SandboxSlot {
    int socket;
    pid_t pid; /* Of the keeper. */
    SandboxLayers layers;
    bool shows_sizes;

    bool is_awaited; /* It owes an answer, or is closing. */
    time_t checked_mono_s;
    struct timespec checked_cpu;
    int still_count; /* Checks in a row that found no progress. */
};

/* The helper gets a session of its own, so that Ctrl-C reaches the caller alone. */
static int spawn_helper(pid_t *pid, const char *path, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    const char *argv[] = {"agon-sandbox", SANDBOX_SLOT_ARGUMENT, NULL};
    int cause = posix_spawn(pid, path, &actions, &attributes, (char **)argv, (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool start_helper(SandboxSlot *slot, const char *path, SandboxError *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sandbox_fail(error, "cannot make a socket for the sandbox: %m");
    slot->socket = ends[0];
    AUTO_CLOSE int far_end = ends[1];
    errno = spawn_helper(&slot->pid, path, far_end);
    return errno == 0 || sandbox_fail(error, "cannot start the sandbox %s: %m", path);
}

static bool is_stuck(const SandboxSlot *slot)
{
    return slot->still_count >= STUCK_S;
}

static bool ask(SandboxSlot *slot, const SandboxMessage *message, SandboxError *error)
{
    slot->is_awaited = true;
    slot->still_count = 0;
    return sandbox_message_send(slot->socket, message) ||
           sandbox_fail(error, "cannot reach the sandbox: %m");
}

static bool hear(SandboxSlot *slot, SandboxReply *reply, SandboxError *error)
{
    while (sandbox_stays_silent(slot->socket))
        sandbox_rouse(slot);
    slot->is_awaited = false;
    if (is_stuck(slot))
        return sandbox_fail(error, "the sandbox made no progress for %d s, and was ended", STUCK_S);
    if (!sandbox_reply_receive(slot->socket, reply))
        return sandbox_fail(error, "the sandbox ended without an answer: it was killed, or it is "
                                   "not the agon-sandbox of version " AGON_VERSION);
    if (!reply->is_ok)
        *error = reply->error;
    return reply->is_ok;
}

SandboxSlot *sandbox_open(const SandboxConfig *config, SandboxError *error)
{
    SandboxSlot *slot = malloc(sizeof *slot);
    if (!slot)
        abort();
    *slot = (SandboxSlot){.socket = -1};
    AUTO_MESSAGE message = {0};
    SandboxConfig copy = *config;
    sandbox_message_config(&message, &copy);

    SandboxReply reply = {0};
    if (!start_helper(slot, config->helper_path, error) || !ask(slot, &message, error) ||
        !hear(slot, &reply, error)) {
        sandbox_close(slot);
        return NULL;
    }
    slot->layers = reply.layers;
    slot->shows_sizes = reply.shows_sizes;
    return slot;
}

/* A tracer can keep even a killed process from being reaped, so that is not waited for long. */
static void await_keeper(SandboxSlot *slot)
{
    AUTO_CLOSE int ending = (int)syscall(SYS_pidfd_open, slot->pid, 0);
    slot->is_awaited = true;
    for (bool is_last_try = false; !is_last_try;) {
        is_last_try = is_stuck(slot);
        bool has_ended = !sandbox_stays_silent(ending);
        if (waitpid(slot->pid, NULL, WNOHANG) != 0 || has_ended)
            return;
        sandbox_rouse(slot);
    }
}

void sandbox_close(SandboxSlot *slot)
{
    if (!slot)
        return;
    /* Unlike close, this works while a child that another thread forked holds a copy. */
    shutdown(slot->socket, SHUT_RDWR);
    sandbox_close_fd(&slot->socket);
    if (slot->pid > 0)
        await_keeper(slot);
    free(slot);
}

static void read_task_file(pid_t pid, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, pid, name);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
}

/* The process itself if it has none. */
static pid_t first_child(pid_t pid)
{
    char text[32];
    read_task_file(pid, "children", text, sizeof text);
    return *text ? (pid_t)strtol(text, NULL, 10) : pid;
}

static bool is_in_state(pid_t pid, char letter)
{
    char text[256];
    read_task_file(pid, "status", text, sizeof text);
    const char *line = strstr(text, "\nState:\t");
    return line && line[strlen("\nState:\t")] == letter;
}

static bool has_progressed(SandboxSlot *slot, pid_t pid)
{
    struct timespec before = slot->checked_cpu;
    clockid_t clock = 0;
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &slot->checked_cpu);
    if (before.tv_sec != slot->checked_cpu.tv_sec || before.tv_nsec != slot->checked_cpu.tv_nsec)
        return true;
    /* A slot sleeps while its job starts or ends, and that job may be waiting for a processor. */
    return is_in_state(pid, 'R') || (!is_in_state(pid, 't') && is_in_state(first_child(pid), 'R'));
}

/* Checks are counted, not seconds, so that a pause of the whole machine is not held against it. */
static void check_progress(SandboxSlot *slot)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_sec == slot->checked_mono_s)
        return;
    slot->checked_mono_s = now.tv_sec;
    pid_t pid = first_child(slot->pid);
    slot->still_count = has_progressed(slot, pid) ? 0 : slot->still_count + 1;
    if (!is_stuck(slot))
        return;
    kill(pid, SIGKILL);
    kill(slot->pid, SIGKILL);
    shutdown(slot->socket, SHUT_RDWR);
}

void sandbox_rouse(SandboxSlot *slot)
{
    /* The keeper kills a slot that was stopped, but may have been stopped too. */
    kill(slot->pid, SIGCONT);
    bool has_answered = poll(&(struct pollfd){slot->socket, POLLIN, 0}, 1, 0) > 0;
    if (slot->is_awaited && !has_answered && !is_stuck(slot))
        check_progress(slot);
}

bool sandbox_shows_sizes(const SandboxSlot *slot)
{
    return slot->shows_sizes;
}

SandboxLayers sandbox_layers(const SandboxSlot *slot)
{
    return slot->layers;
}

bool sandbox_run(SandboxSlot *slot, const SandboxJob *job, SandboxResult *result,
                 SandboxError *error)
{
    return sandbox_start(slot, job, error) && sandbox_wait(slot, result, error);
}

bool sandbox_start(SandboxSlot *slot, const SandboxJob *job, SandboxError *error)
{
    /* A slot sees this machine read-only, so it cannot open the folder for itself. */
    AUTO_CLOSE int collect_fd = -1;
    if (job->collect_dir) {
        collect_fd = open(job->collect_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (collect_fd < 0)
            return sandbox_fail(error, "cannot collect files in %s: %m", job->collect_dir);
    }
    AUTO_MESSAGE message = {0};
    SandboxJob copy = *job;
    sandbox_message_job(&message, &copy, &collect_fd);
    return ask(slot, &message, error);
}

bool sandbox_wait(SandboxSlot *slot, SandboxResult *result, SandboxError *error)
{
    SandboxReply reply = {0};
    if (!hear(slot, &reply, error))
        return false;
    *result = reply.result;
    return true;
}

int sandbox_fd(const SandboxSlot *slot)
{
    return slot->socket;
}

void sandbox_stop(SandboxSlot *slot)
{
    sandbox_message_send(slot->socket, &(SandboxMessage){0});
}
