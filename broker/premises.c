#include "broker/premises.h"

#include "broker/credentials.h"
#include "broker/preparation.h"
#include "broker/standby/replica.h"
#include "broker/store/vault.h"
#include "broker/wall_clock.h"
#include "shared/base/disk.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/package/shelf.h"
#include "shared/wire/convert.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

void edition_free(Edition *edition)
{
    contest_folder_free(edition->folder);
    g_array_unref(edition->problem_versions);
    g_ptr_array_unref(edition->package_limits);
    g_free(edition);
}

static Edition *edition_load(const char *path, Findings *findings)
{
    Edition *edition = g_new(Edition, 1);
    *edition =
        (Edition){contest_folder_load(path, findings), g_array_new(false, false, sizeof(Digest)),
                  g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    const ContestFolder *folder = edition->folder;
    accounts_add_standard(folder->accounts);
    for (guint i = 0; folder->settings->scoring != SCORING_ICPC && i < folder->problems->len; i++)
        if (!((const Problem *)folder->problems->pdata[i])->is_scored)
            problem_score_by_tests(folder->problems->pdata[i], POINTS(100));
    return edition;
}

static void keep_package_limits(Edition *edition)
{
    for (guint i = 0; i < edition->folder->problems->len; i++) {
        const Problem *problem = edition->folder->problems->pdata[i];
        GArray *limits = g_array_new(false, false, sizeof(Limits));
        g_array_append_val(limits, problem->limits);
        for (guint j = 0; j < problem->language_limits->len; j++)
            g_array_append_val(limits,
                               g_array_index(problem->language_limits, LanguageLimits, j).limits);
        g_ptr_array_add(edition->package_limits, limits);
    }
}

static bool edition_complete(const Premises *premises, Edition *edition, GError **error)
{
    if (!preparation_complete(premises->path, edition->folder, error))
        return false;
    for (guint i = 0; i < edition->folder->problems->len; i++) {
        Problem *problem = edition->folder->problems->pdata[i];
        if (!vault_take_problem(premises->vault_dir, problem, error))
            return false;
        Digest version = problem_version(problem);
        g_array_append_val(edition->problem_versions, version);
    }
    keep_package_limits(edition);
    return true;
}

Edition *premises_read(const Premises *premises, Findings *findings, GError **error)
{
    g_autoptr(Edition) edition = edition_load(premises->path, findings);
    bool is_ready = findings_report(findings, error) && edition_complete(premises, edition, error);
    return is_ready ? g_steal_pointer(&edition) : NULL;
}

static bool has_teams_runs(Store *store, const char *problem)
{
    g_autoptr(Rows) rows = store_read(store,
                                      "SELECT 1 FROM runs CROSS JOIN accounts ON login = team "
                                      "WHERE problem = ? AND role = 'team'",
                                      TEXT(problem));
    return rows_next(rows);
}

/* The jury's own runs on a problem that has gone just lie dormant. */
static bool keeps_every_run(Store *store, const GPtrArray *problems, GError **error)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT id FROM problems");
    while (rows_next(rows)) {
        bool is_kept = false;
        for (guint i = 0; i < problems->len; i++)
            is_kept |= g_str_equal(((const Problem *)problems->pdata[i])->id, rows_text(rows, 0));
        if (!is_kept && has_teams_runs(store, rows_text(rows, 0)))
            return error_set(
                error, ERROR_INPUT,
                "teams have runs on the problem \"%s\", which has left the contest. Put "
                "it back; `agon jury withdraw` takes a problem out of the scoring, and "
                "removing state/contest.db* starts the contest afresh",
                rows_text(rows, 0));
    }
    return true;
}

bool premises_enter(Premises *premises, Edition *edition, GError **error)
{
    const GPtrArray *problems = edition->folder->problems;
    if (!keeps_every_run(premises->store, problems, error) ||
        !credentials_issue(premises, edition->folder->accounts, error))
        return false;
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        store_write(premises->store,
                    "INSERT INTO problems VALUES (?1, ?2, ?3, ?4)"
                    " ON CONFLICT DO UPDATE SET label = ?2, name = ?3, version = ?4",
                    TEXT(problem->id), TEXT(problem->label), TEXT(problem->name),
                    TEXT(g_array_index(edition->problem_versions, Digest, i).hex));
    }
    return true;
}

int premises_lock(const char *path, GError **error)
{
    g_autofree char *state_dir = g_build_filename(path, "state", NULL);
    if (!folder_make(state_dir, error))
        return -1;
    g_auto(Descriptor) fd = open(state_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && fchmod(fd, 0700) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
        return g_steal_fd(&fd);
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_REFUSED, "another broker or a standby is using %s; stop it first",
                  state_dir);
    else
        error_from_errno(error, ERROR_UNAVAILABLE, state_dir);
    return -1;
}

bool premises_check_disk(const char *path, GError **error)
{
    g_autofree char *state_dir = g_build_filename(path, "state", NULL);
    Disk disk;
    return disk_survey(state_dir, &disk, error) &&
           (disk.kind != DISK_ON_NETWORK ||
            error_set(error, ERROR_UNAVAILABLE,
                      "%s is on a network file system, where a crash can lose runs; put the "
                      "contest on a local disk",
                      state_dir));
}

/* Served as it is, a copy would give out run numbers that teams already hold receipts for. */
static bool lock_state(Premises *premises, GError **error)
{
    g_autofree char *mark_path = g_build_filename(premises->path, REPLICA_MARK, NULL);
    if (g_file_test(mark_path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_REFUSED,
                         "%s is a copy of a contest; to have it take over, use `agon promote`",
                         premises->path);
    premises->lock_fd = premises_lock(premises->path, error);
    return premises->lock_fd >= 0 && premises_check_disk(premises->path, error);
}

static Premises *premises_load(const char *path, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Premises) premises = g_new(Premises, 1);
    *premises = (Premises){
        .path = g_strdup(path),
        .connect_path = g_build_filename(path, "state", "connect", NULL),
        .passwords_path = g_build_filename(path, "state", "passwords.csv", NULL),
        .vault_dir = g_build_filename(path, "state", "files", NULL),
        .lock_fd = -1,
        .edition = edition_load(path, findings),
    };
    return findings_report(findings, error) ? g_steal_pointer(&premises) : NULL;
}

static bool open_store(Premises *premises, StoreAccess access, GError **error)
{
    g_autofree char *path = g_build_filename(premises->path, "state", "contest.db", NULL);
    if (access == STORE_READ && !g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "%s has no results: it has never been served",
                         premises->path);
    premises->store = store_open(path, access, error);
    return premises->store != NULL;
}

Premises *premises_open(const char *path, GError **error)
{
    g_autofree char *key_path = g_build_filename(path, "state", "broker.key", NULL);
    g_autoptr(Premises) premises = premises_load(path, error);
    if (!premises || !lock_state(premises, error) || !open_store(premises, STORE_WRITE, error) ||
        !credentials_load_key(key_path, &premises->keys, error) ||
        !edition_complete(premises, premises->edition, error) ||
        !premises_enter(premises, premises->edition, error))
        return NULL;
    premises->supply = supply_new(path, premises->store);
    wall_clock_keep(premises->store, wall_clock_boot_unix_ms(premises->store));
    return store_commit(premises->store, error) ? g_steal_pointer(&premises) : NULL;
}

/* A derived limit or a generated test bears on the scores. */
static bool recall_prepared(const Premises *premises, GError **error)
{
    g_autofree char *shelf = shelf_of_contest(premises->path);
    const GPtrArray *problems = premises->edition->folder->problems;
    for (guint i = 0; i < problems->len; i++)
        if (!shelf_fold(shelf, problems->pdata[i], error))
            return false;
    return true;
}

Premises *premises_view(const char *path, GError **error)
{
    g_autoptr(Premises) premises = premises_load(path, error);
    bool is_open = premises && open_store(premises, STORE_READ, error) &&
                   recall_prepared(premises, error) &&
                   keeps_every_run(premises->store, premises->edition->folder->problems, error);
    if (is_open)
        keep_package_limits(premises->edition);
    return is_open ? g_steal_pointer(&premises) : NULL;
}

void premises_free(Premises *premises)
{
    g_clear_pointer(&premises->supply, supply_free);
    g_clear_pointer(&premises->store, store_free);
    if (premises->lock_fd >= 0)
        close(premises->lock_fd);
    edition_free(premises->edition);
    g_free(premises->path);
    g_free(premises->connect_path);
    g_free(premises->passwords_path);
    g_free(premises->vault_dir);
    g_free(premises);
}
