/* The caller's end of a slot: starts agon-sandbox with one end of a socket pair, and trades
 * messages with it. The slot lives as long as that socket does, so it ends with the caller's
 * process however that ends, and does not care which thread opened it. */
#include "tester/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/message.h"

struct SandboxSlot {
    int socket;
    pid_t pid;
    SandboxLayers layers;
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

static bool ask(const SandboxSlot *slot, const SandboxMessage *message, SandboxError *error)
{
    return sandbox_message_send(slot->socket, message) ||
           sandbox_fail(error, "cannot reach the sandbox: %m");
}

static bool hear(const SandboxSlot *slot, SandboxReply *reply, SandboxError *error)
{
    if (!sandbox_reply_receive(slot->socket, reply))
        return sandbox_fail(error, "the sandbox ended without an answer: it was killed, or it is "
                                   "not the agon-sandbox of version " AGON_VERSION);
    if (!reply->is_ok)
        *error = reply->error;
    return reply->is_ok;
}

static bool hear_greeting(const SandboxSlot *slot, SandboxReply *reply, SandboxError *error)
{
    while (sandbox_stays_silent(slot->socket))
        sandbox_rouse(slot);
    return hear(slot, reply, error);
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
        !hear_greeting(slot, &reply, error)) {
        sandbox_close(slot);
        return NULL;
    }
    slot->layers = reply.layers;
    return slot;
}

void sandbox_close(SandboxSlot *slot)
{
    if (!slot)
        return;
    /* Unlike close, this works while a child that another thread forked holds a copy. */
    shutdown(slot->socket, SHUT_RDWR);
    sandbox_close_fd(&slot->socket);
    int status = 0;
    while (slot->pid > 0 && TEMP_FAILURE_RETRY(waitpid(slot->pid, &status, WUNTRACED)) > 0 &&
           WIFSTOPPED(status))
        sandbox_rouse(slot);
    free(slot);
}

void sandbox_rouse(const SandboxSlot *slot)
{
    kill(slot->pid, SIGCONT);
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
    SandboxReply reply;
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
