#include "tester/shim/record.h"
#include "tester/shim/shim.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER ".shim"

/* A copy, since a runner may resolve a link. It finds the host by the file beside it. */
static char *place_executable(const char *own_path, const char *name)
{
    char *path = NULL;
    if (mkdir(FOLDER, 0700) != 0 || asprintf(&path, "%s/" FOLDER "/%s", getenv("HOME"), name) < 0)
        shim_fail(FOLDER);
    int from = open(own_path, O_RDONLY);
    int to = open(path, O_WRONLY | O_CREAT, 0700);
    int address = open(shim_path(FOLDER, "host", 0).text, O_WRONLY | O_CREAT, 0600);
    if (!record_copy_bytes(from, to, -1) || !record_write_text(address, RECORD_END, getpid(), ""))
        shim_fail(path);
    close(from);
    close(to);
    close(address);
    return path;
}

static pid_t start_runner(int argc, char **argv, const sigset_t *usual_signals)
{
    char *executable = place_executable(argv[0], argv[1]);
    memmove(argv, argv + 2, (argc - 2) * sizeof *argv);
    argv[argc - 2] = executable;
    argv[argc - 1] = NULL;
    pid_t runner = fork();
    if (runner > 0)
        return runner;
    if (runner == 0 && dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
        sigprocmask(SIG_SETMASK, usual_signals, NULL) == 0)
        execvp(argv[0], argv);
    shim_fail(argv[0]);
}

static void pass_on(pid_t caller)
{
    int call = open(shim_path(FOLDER, "call", caller).text, O_RDONLY);
    int outcome =
        open(shim_path(FOLDER, "outcome", caller).text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!record_copy_series(call, STDIN_FILENO) || !record_copy_series(STDIN_FILENO, outcome))
        shim_fail("passing on a call");
    close(call);
    close(outcome);
    unlink(shim_path(FOLDER, "call", caller).text);
    kill(caller, SHIM_RING);
}

int shim_host(int argc, char **argv)
{
    sigset_t awaited;
    sigset_t usual;
    sigemptyset(&awaited);
    sigaddset(&awaited, SHIM_RING);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    if (symlink("../program/cases", "cases") != 0)
        shim_fail("cases");
    pid_t runner = start_runner(argc, argv, &usual);
    int status = 0;
    while (waitpid(runner, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&awaited, &signal) == SHIM_RING)
            pass_on(signal.si_pid);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
