#include "tests/support/screen_tmux.h"

#include "shared/base/files.h"
#include "shared/base/units.h"

#include <stdlib.h>
#include <string.h>

#define POLL_MS 20

struct Tmux {
    const char *socket_path;
    GStrv environment;
};

static GSList *open_servers;

const char *tmux_run(Tmux *tmux, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tmux", "-u", "-f", "/dev/null", "-S", tmux->socket_path,
                            NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *output = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(NULL, argv, tmux->environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                 &status, &error);
    assert_no_error(error);
    assert_int_equal(status, 0);
    return g_intern_string(output);
}

Tmux *tmux_open(char *const *environment, const char *folder)
{
    g_autofree char *path = g_strconcat(AGON_BIN_DIR ":", g_getenv("PATH"), NULL);
    const char *const settings[][2] = {
        {"PATH", path}, {"LC_ALL", "C.UTF-8"}, {"NO_COLOR", ""}, {"HISTFILE", ""}, {"TMUX", ""}};
    Tmux *tmux = g_new(Tmux, 1);
    *tmux = (Tmux){scratch_path(scratch_folder(), "tmux"), g_strdupv((char **)environment)};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        tmux->environment =
            g_environ_setenv(tmux->environment, settings[i][0], settings[i][1], true);
    tmux_do(tmux, "new-session", "-d", "-x", "80", "-y", "24", "-c", folder, "bash", "--norc");
    open_servers = g_slist_prepend(open_servers, tmux);
    return tmux;
}

static bool is_session_running(pid_t session)
{
    g_auto(GStrv) names = folder_list("/proc", NULL);
    for (size_t i = 0; names[i]; i++) {
        pid_t pid = (pid_t)strtol(names[i], NULL, 10);
        /* A zombie has no program any more. */
        g_autofree char *program = g_build_filename("/proc", names[i], "exe", NULL);
        if (pid > 0 && getsid(pid) == session && access(program, F_OK) == 0)
            return true;
    }
    return false;
}

static void close_server(void *data)
{
    Tmux *tmux = data;
    pid_t shell = (pid_t)strtol(tmux_do(tmux, "display", "-p", "#{pane_pid}"), NULL, 10);
    tmux_do(tmux, "kill-server");
    /* A crash on the way out must count for this test. */
    int64_t deadline_mono_ms = now_mono_ms() + 10 * MS_PER_S;
    while (is_session_running(shell) && now_mono_ms() < deadline_mono_ms)
        g_usleep(POLL_MS * US_PER_MS);
    g_strfreev(tmux->environment);
    g_free(tmux);
}

void tmux_close_all(void)
{
    g_slist_free_full(g_steal_pointer(&open_servers), close_server);
}

const char *tmux_await_at(Tmux *tmux, const char *text, const char *file, int line)
{
    int64_t deadline_mono_ms = now_mono_ms() + MS_PER_MIN;
    const char *shown = tmux_do(tmux, "capture-pane", "-p");
    while (!strstr(shown, text) && now_mono_ms() < deadline_mono_ms) {
        g_usleep(POLL_MS * US_PER_MS);
        shown = tmux_do(tmux, "capture-pane", "-p");
    }
    check_contains(shown, text, true, file, line);
    return shown;
}
