#include "console/demo/stage.h"

#include "console/client/actions.h"
#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/contest/roster.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <string.h>

#define TESTER_PATIENCE_MS (30 * MS_PER_S)

static char *log_path(const DemoContest *stage)
{
    return g_build_filename(stage->root, "log", NULL);
}

static bool fail_with_log(const DemoContest *stage, const char *what, GError **error)
{
    g_autofree char *path = log_path(stage);
    g_autofree char *log = NULL;
    g_file_get_contents(path, &log, NULL, NULL);
    return error_set(error, ERROR_UNAVAILABLE, "%s. Its log:\n%s", what,
                     log ? g_strchomp(log) : "");
}

static bool start_broker(DemoContest *stage, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    g_auto(Descriptor) ready = ends[0];
    g_autofree char *path = log_path(stage);
    g_auto(Descriptor) log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", stage->root, true);
    const char *argv[] = {"agon-broker",          "serve",     stage->contest_dir,
                          "--listen=127.0.0.1:0", "--slots=2", NULL};
    stage->broker = child_start((char **)argv, environment, ends[1], log, error);
    close(ends[1]);
    char first = 0;
    return stage->broker &&
           (read(ready, &first, 1) == 1 || fail_with_log(stage, "the broker did not start", error));
}

static bool connect_jury(DemoContest *stage, GError **error)
{
    g_autofree char *path = g_build_filename(stage->contest_dir, "state", "passwords.csv", NULL);
    g_autoptr(Findings) findings = findings_new();
    stage->accounts = roster_load(path, "utf-8", findings);
    g_autoptr(Identity) identity =
        findings_report(findings, error) ? stage_identity(stage, "admin", error) : NULL;
    stage->jury = identity ? client_open_as(identity, error) : NULL;
    return stage->jury != NULL;
}

static bool await_tester(const DemoContest *stage, GError **error)
{
    for (int64_t end_mono_ms = now_mono_ms() + TESTER_PATIENCE_MS; now_mono_ms() < end_mono_ms;) {
        if (!client_look(stage->jury, LOOK_AT_OPERATIONS, error))
            return false;
        if (stage->jury->model->health->n_testers)
            return true;
        g_usleep(20 * US_PER_MS);
    }
    return fail_with_log(stage, "the tester did not start", error);
}

static bool start_contest(const DemoContest *stage, GError **error)
{
    Client *jury = stage->jury;
    g_autoptr(Wire__Reply) reply =
        link_call(jury->link, action_rule(jury->arena, RULING_START, NULL), error);
    return reply != NULL;
}

DemoContest *stage_open(GError **error)
{
    g_autoptr(DemoContest) stage = g_new0(DemoContest, 1);
    stage->root = temporary_folder_new(g_get_tmp_dir(), error);
    if (!stage->root)
        return NULL;
    stage->contest_dir = g_build_filename(stage->root, "contest", NULL);
    g_autofree char *original = installed_data("demo");
    if (!g_file_test(original, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_UNAVAILABLE,
                  "the demo is not installed here; it comes with the package agon-broker");
        return NULL;
    }
    bool is_ready = folder_copy(original, stage->contest_dir, error) &&
                    start_broker(stage, error) && connect_jury(stage, error) &&
                    await_tester(stage, error) && start_contest(stage, error);
    return is_ready ? g_steal_pointer(&stage) : NULL;
}

void stage_free(DemoContest *stage)
{
    g_clear_pointer(&stage->jury, client_free);
    child_stop(stage->broker);
    g_clear_pointer(&stage->accounts, g_ptr_array_unref);
    g_free(stage->contest_dir);
    g_clear_pointer(&stage->root, temporary_folder_free);
    g_free(stage);
}

Identity *stage_identity(const DemoContest *stage, const char *login, GError **error)
{
    g_autofree char *path = g_build_filename(stage->contest_dir, "state", "connect", NULL);
    Identity *identity = identity_new(path, error);
    if (identity)
        identity_set_password(identity, login, account_find(stage->accounts, login)->password);
    return identity;
}

static void add_solutions(GPtrArray *paths, const char *folder)
{
    g_auto(GStrv) names = folder_list(folder, NULL);
    for (size_t i = 0; names && names[i]; i++)
        if (g_regex_match_simple("\\.(c|cpp|py)$", names[i], 0, 0))
            g_ptr_array_add(paths, g_build_filename(folder, names[i], NULL));
}

GPtrArray *stage_solutions(const DemoContest *stage, const Wire__ProblemSummary *problem,
                           SolutionKind kind)
{
    g_autofree char *root =
        g_build_filename(stage->contest_dir, "problems", problem->id, "submissions", NULL);
    g_auto(GStrv) labels = folder_list(root, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; labels && labels[i]; i++) {
        g_autofree char *folder = g_build_filename(root, labels[i], NULL);
        if ((strcmp(labels[i], "accepted") == 0) == (kind == SOLUTIONS_RIGHT))
            add_solutions(paths, folder);
    }
    return paths;
}
