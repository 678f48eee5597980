#include "broker/children/local_tester.h"

#include "broker/folder/credentials.h"
#include "shared/base/child.h"
#include "shared/base/print.h"
#include "shared/contest/account.h"

#include <sys/wait.h>

struct LocalTester {
    GStrv argv;
    GStrv environment;
    GPid pid; /* 0 while none runs. */
    guint source;
};

static gboolean on_check(void *data)
{
    LocalTester *tester = data;
    int status = 0;
    if (!tester->pid || waitpid(tester->pid, &status, WNOHANG) != tester->pid)
        return G_SOURCE_CONTINUE;
    tester->pid =
        WIFSIGNALED(status) ? child_start(tester->argv, tester->environment, -1, -1, NULL) : 0;
    print_log(tester->pid ? "this machine's tester was killed, and has been started again"
                          : "this machine's tester has stopped; runs now wait for another");
    return G_SOURCE_CONTINUE;
}

LocalTester *local_tester_start(const ContestFolder *contest_folder, uint32_t slot_count,
                                GError **error)
{
    g_autofree char *password = credentials_password(contest_folder, LOCAL_TESTER_LOGIN, error);
    if (!password)
        return NULL;
    GStrv environment =
        g_environ_setenv(g_get_environ(), "AGON_CONNECT", contest_folder->connect_path, true);
    environment = g_environ_setenv(environment, "AGON_LOGIN", LOCAL_TESTER_LOGIN, true);
    environment = g_environ_setenv(environment, "AGON_PASSWORD", password, true);
    g_autofree char *slots = g_strdup_printf("--slots=%u", slot_count);
    g_autofree char *hide = g_strconcat("--hide=", contest_folder->path, NULL);

    g_autoptr(LocalTester) tester = g_new0(LocalTester, 1);
    tester->argv = g_strdupv((char **)(const char *[]){"agon-tester", "tester", slots, hide, NULL});
    tester->environment = environment;
    tester->source = g_timeout_add_seconds(1, on_check, tester);
    tester->pid = child_start(tester->argv, environment, -1, -1, error);
    return tester->pid ? g_steal_pointer(&tester) : NULL;
}

void local_tester_free(LocalTester *tester)
{
    g_source_remove(tester->source);
    child_stop(tester->pid);
    g_strfreev(tester->argv);
    g_strfreev(tester->environment);
    g_free(tester);
}
