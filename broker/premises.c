#include "broker/premises.h"

#include "broker/credentials.h"
#include "broker/preparation.h"
#include "broker/store/vault.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/wire/convert.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

static bool lock_state(Premises *premises, const char *state_dir, GError **error)
{
    if (!folder_make(state_dir, error))
        return false;
    premises->lock_fd = open(state_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (premises->lock_fd >= 0 && fchmod(premises->lock_fd, 0700) == 0 &&
        flock(premises->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return error_set(error, ERROR_REFUSED, "another broker is using %s; stop it first",
                         state_dir);
    return error_from_errno(error, ERROR_UNAVAILABLE, state_dir);
}

static bool take_problems(Premises *premises, GError **error)
{
    for (guint i = 0; i < premises->folder->problems->len; i++) {
        Problem *problem = premises->folder->problems->pdata[i];
        if (!problem->is_scored && premises->folder->settings->scoring != SCORING_ICPC)
            problem_score_by_tests(problem, POINTS(100));
        if (!vault_take_problem(premises->vault_dir, problem, error))
            return false;
        Digest version = problem_version(problem);
        g_array_append_val(premises->problem_versions, version);
        store_write(premises->store,
                    "INSERT INTO problems VALUES (?1, ?2, ?3, ?4)"
                    " ON CONFLICT DO UPDATE SET label = ?2, name = ?3, version = ?4",
                    TEXT(problem->id), TEXT(problem->label), TEXT(problem->name),
                    TEXT(version.hex));
    }
    return store_commit(premises->store, error);
}

Premises *premises_open(const char *path, GError **error)
{
    g_autofree char *state_dir = g_build_filename(path, "state", NULL);
    g_autofree char *store_path = g_build_filename(state_dir, "contest.db", NULL);
    g_autofree char *key_path = g_build_filename(state_dir, "broker.key", NULL);
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Premises) premises = g_new(Premises, 1);
    *premises = (Premises){
        .folder = contest_folder_load(path, findings),
        .problem_versions = g_array_new(false, false, sizeof(Digest)),
        .connect_path = g_build_filename(state_dir, "connect", NULL),
        .passwords_path = g_build_filename(state_dir, "passwords.csv", NULL),
        .vault_dir = g_build_filename(state_dir, "files", NULL),
        .lock_fd = -1,
    };
    accounts_add_standard(premises->folder->accounts);
    if (!findings_report(findings, error) || !lock_state(premises, state_dir, error))
        return NULL;
    if (!preparation_complete(path, premises->folder, error))
        return NULL;
    premises->store = store_open(store_path, error);
    if (!premises->store || !credentials_issue(premises, key_path, error) ||
        !take_problems(premises, error))
        return NULL;
    return g_steal_pointer(&premises);
}

void premises_free(Premises *premises)
{
    g_clear_pointer(&premises->store, store_free);
    if (premises->lock_fd >= 0)
        close(premises->lock_fd);
    contest_folder_free(premises->folder);
    g_array_unref(premises->problem_versions);
    g_free(premises->connect_path);
    g_free(premises->passwords_path);
    g_free(premises->vault_dir);
    g_free(premises);
}
