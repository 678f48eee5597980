#include "shared/base/child.h"

#include "shared/base/error.h"
#include "shared/base/files.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static void tie_to_parent(void *parent)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != GPOINTER_TO_INT(parent))
        _exit(ERROR_UNAVAILABLE);
}

GPid child_start(char *const *argv, char *const *environment, int stdout_fd, int stderr_fd,
                 GError **error)
{
    g_auto(GStrv) words = g_strdupv((char **)argv);
    g_free(words[0]);
    words[0] = installed_program(argv[0]);
    GPid pid = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_fds(NULL, words, (char **)environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                tie_to_parent, GINT_TO_POINTER(getpid()), &pid, -1, stdout_fd,
                                stderr_fd, &cause))
        error_set(error, ERROR_UNAVAILABLE, "%s", cause->message);
    return pid;
}

void child_stop(GPid pid)
{
    if (!pid)
        return;
    kill(pid, SIGTERM);
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static gboolean raise_flag(void *flag)
{
    *(bool *)flag = true;
    return G_SOURCE_CONTINUE;
}

const bool *stop_signals_catch(void)
{
    static bool is_told_to_stop;
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        /* One that is ignored stays so: that is how nohup keeps a server alive. */
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            g_unix_signal_add(signals[i], raise_flag, &is_told_to_stop);
    }
    /* A write that fails, to a log or to a file, is no reason to end a contest. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return &is_told_to_stop;
}

char *child_output(const char *const *argv, GError **error)
{
    g_auto(GStrv) words = g_strdupv((char **)argv);
    g_free(words[0]);
    words[0] = installed_program(argv[0]);
    g_autofree char *output = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL, &status,
                     error) &&
        g_spawn_check_wait_status(status, error))
        return g_steal_pointer(&output);
    return NULL;
}
