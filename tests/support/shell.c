#include "tests/support/shell.h"

#include <sys/wait.h>

GStrv shell_environment(const char *home)
{
    static const char *const unwanted[] = {"AGON_CONNECT",    "AGON_LOGIN",     "AGON_PASSWORD",
                                           "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME",
                                           "XDG_DATA_HOME",   "LANGUAGE"};
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        environment = g_environ_unsetenv(environment, unwanted[i]);
    g_autofree char *path = g_strconcat(AGON_BIN_DIR ":", g_getenv("PATH"), NULL);
    environment = g_environ_setenv(environment, "PATH", path, true);
    environment = g_environ_setenv(environment, "LC_ALL", "C.UTF-8", true);
    return g_environ_setenv(environment, "HOME", home, true);
}

Ran shell_try(const char *folder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) environment = shell_environment(folder);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    assert_true(g_spawn_sync(folder, (char **)(const char *[]){"/bin/sh", "-ec", script, NULL},
                             environment, 0, NULL, NULL, &out, &err, &status, NULL));
    assert_lacks(err, "Sanitizer");
    if (WIFSIGNALED(status))
        fail_msg("signal %d has ended this: %s", WTERMSIG(status), script);
    return (Ran){
        .status = WEXITSTATUS(status), .out = g_intern_string(out), .err = g_intern_string(err)};
}

const char *shell_output(Ran ran, const char *file, int line)
{
    check_status(ran, 0, file, line);
    return ran.out;
}
