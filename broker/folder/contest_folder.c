#include "broker/folder/contest_folder.h"

#include "broker/folder/change.h"
#include "broker/folder/preparation.h"
#include "broker/ledger/problems.h"
#include "broker/ledger/store_check.h"
#include "broker/ledger/wall_clock.h"
#include "broker/standby/replica.h"
#include "broker/store/blob_store.h"
#include "shared/base/disk.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/prepared.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

/* A problem with a mistake is in it too, and has its `defect`. */
static ContestFiles *load_files(const char *path, Findings *findings)
{
    ContestFiles *files = contest_files_load_with_defects(path, findings);
    accounts_add_standard(files->accounts);
    return files;
}

/* Only after the preparation, whose results are kept under the problem as its package gives it. */
static Config *make_config(ContestFiles *files)
{
    for (guint i = 0; files->settings->scoring != SCORING_ICPC && i < files->problems->len; i++)
        if (!((const Problem *)files->problems->pdata[i])->is_scored)
            problem_score_by_tests(files->problems->pdata[i], POINTS(100));
    return config_new(files);
}

static bool take_files(const ContestFolder *contest_folder, const ContestFiles *files,
                       GError **error)
{
    for (guint i = 0; i < files->problems->len; i++)
        if (!blob_store_take_problem(contest_folder->blobs_dir, files->problems->pdata[i], error))
            return false;
    return true;
}

Config *contest_folder_read(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) files = load_files(contest_folder->path, findings);
    bool is_ready = findings_report_in_full(findings, error) &&
                    preparation_complete(contest_folder->path, files, error) &&
                    take_files(contest_folder, files, error);
    return is_ready ? make_config(g_steal_pointer(&files)) : NULL;
}

/* The organiser's own files too: if a power cut emptied one that was just saved, the next start
 * would take that for an edit. Either folder may be a link to another disk. */
bool contest_folder_sync(const ContestFolder *contest_folder, GError **error)
{
    g_autofree char *problems = g_build_filename(contest_folder->path, "problems", NULL);
    const char *const folders[] = {contest_folder->path, problems, contest_folder->blobs_dir};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_auto(Descriptor) fd = open(folders[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd >= 0 && syncfs(fd) != 0)
            return error_from_errno(error, ERROR_UNAVAILABLE, folders[i]);
    }
    return true;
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
bool contest_folder_keep_every_run(Store *store, const GPtrArray *problems, GError **error)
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

int contest_folder_lock(const char *path, GError **error)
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

bool contest_folder_check_disk(const char *path, GError **error)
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
static bool lock_state(ContestFolder *contest_folder, GError **error)
{
    g_autofree char *mark_path = g_build_filename(contest_folder->path, REPLICA_MARK, NULL);
    if (g_file_test(mark_path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_REFUSED,
                         "%s is a copy of a contest; to have it take over, use `agon promote`",
                         contest_folder->path);
    contest_folder->lock_fd = contest_folder_lock(contest_folder->path, error);
    return contest_folder->lock_fd >= 0 && contest_folder_check_disk(contest_folder->path, error);
}

static ContestFolder *contest_folder_new(const char *path)
{
    ContestFolder *contest_folder = g_new(ContestFolder, 1);
    *contest_folder = (ContestFolder){
        .path = g_strdup(path),
        .store_path = g_build_filename(path, "state", "contest.db", NULL),
        .connect_path = g_build_filename(path, "state", "connect", NULL),
        .passwords_path = g_build_filename(path, "state", "passwords.csv", NULL),
        .blobs_dir = g_build_filename(path, "state", "files", NULL),
        .lock_fd = -1,
    };
    return contest_folder;
}

/* Gives the contest folder the store's version, unless it has none. */
static bool open_store(ContestFolder *contest_folder, StoreAccess access, GError **error)
{
    g_autoptr(GError) damage = NULL;
    contest_folder->store = store_open(contest_folder->store_path, access, error);
    if (contest_folder->store)
        contest_folder->config =
            config_load(contest_folder->store, contest_folder->blobs_dir, &damage);
    if (damage)
        return error_set(error, error_kind(damage), "%s: %s", contest_folder->store_path,
                         damage->message);
    return contest_folder->store && store_check(contest_folder->store, error);
}

static bool has_recorded_start(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT 1 FROM rulings WHERE kind = 'start'");
    return rows_next(rows);
}

/* A store of format 1 has no version, so the files are all that there is. They may have findings
 * that the Agon which started the contest did not make. Those must not stop it. */
static ContestFiles *load_started_files(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) files = load_files(contest_folder->path, findings);
    if (findings->error_count > files->defect_count) {
        findings_report_in_full(findings, error);
        return NULL;
    }
    findings_report(findings, NULL);
    return g_steal_pointer(&files);
}

static Config *finish_started_config(const ContestFolder *contest_folder, ContestFiles *files)
{
    Config *config = make_config(files);
    g_autoptr(GString) unheard = g_string_new(NULL);
    config_keep_labels(config, contest_folder->store, unheard);
    return config;
}

static Config *read_started_config(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(ContestFiles) files = load_started_files(contest_folder, error);
    if (!files)
        return NULL;
    preparation_complete(contest_folder->path, files, NULL);
    for (guint i = 0; i < files->problems->len; i++)
        if (!problem_fill_gaps(files->problems->pdata[i], error))
            return NULL;
    if (!take_files(contest_folder, files, error))
        return NULL;
    return finish_started_config(contest_folder, g_steal_pointer(&files));
}

static bool issue_credentials(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(Credentials) credentials =
        credentials_choose(contest_folder, contest_folder->config->files->accounts, error);
    return credentials && credentials_issue(contest_folder, credentials, error);
}

static bool take_first_version(ContestFolder *contest_folder, GError **error)
{
    Config *config = contest_folder->config = has_recorded_start(contest_folder->store)
                                                  ? read_started_config(contest_folder, error)
                                                  : contest_folder_read(contest_folder, error);
    if (!config ||
        !contest_folder_keep_every_run(contest_folder->store, config->files->problems, error) ||
        !contest_folder_sync(contest_folder, error))
        return false;
    g_autoptr(Ledger) ledger = ledger_load(contest_folder, error);
    if (!ledger || !issue_credentials(contest_folder, error))
        return false;
    config_store(config, contest_folder->store, NULL, ledger->now_unix_ms);
    config_forget_other_labels(config, contest_folder->store);
    for (guint i = 0; i < ledger->problems->len; i++) {
        const Problem *problem = ledger->problems->pdata[i];
        if (problem->defect)
            problems_hold_defective(ledger, i, problem->defect);
    }
    return true;
}

static void hold_damaged_problems(Ledger *ledger)
{
    for (guint i = 0; i < ledger->problems->len; i++) {
        const Asset *damaged = blob_store_find_damage(ledger->problems->pdata[i]);
        if (!damaged || ledger->problem_states[i].is_held)
            continue;
        g_autofree char *defect = g_strdup_printf("its stored file %s is damaged", damaged->path);
        problems_hold_defective(ledger, i, defect);
    }
}

static bool keep_stored_version(ContestFolder *contest_folder, const GError *cause, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_load(contest_folder, error);
    if (!ledger)
        return false;
    /* Nothing is lost yet if the organiser corrects the files first. */
    if (!contest_has_started(ledger) && error_kind(cause) != ERROR_REFUSED)
        return error_set(error, error_kind(cause), "%s", cause->message);
    /* A mistake in a list of passwords must not stop the contest. The store has the keys. */
    g_autoptr(GError) failure = NULL;
    if (!issue_credentials(contest_folder, &failure) && error_kind(failure) != ERROR_INPUT)
        return error_set(error, error_kind(failure), "%s", failure->message);
    change_refuse(contest_folder, ledger, NULL, cause);
    hold_damaged_problems(ledger);
    return true;
}

static bool enter_change(ContestFolder *contest_folder, const Change *change, GError **error)
{
    if (change->differences->len == 0)
        return credentials_issue(contest_folder, change->credentials, error);
    print_note("The files have changed:\n%s", change->differences->str);
    g_autoptr(Ledger) ledger = ledger_load(contest_folder, error);
    return ledger && change_enter(change, ledger, NULL, error);
}

static bool take_next_version(ContestFolder *contest_folder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Config *config = contest_folder_read(contest_folder, &cause);
    g_autoptr(Change) change = config ? change_assess(contest_folder, config, &cause) : NULL;
    if (!change || change->refusal)
        return keep_stored_version(contest_folder, change ? change->refusal : cause, error);
    if (!enter_change(contest_folder, change, error))
        return false;
    config_free(contest_folder->config);
    contest_folder->config = g_steal_pointer(&change->config);
    return true;
}

/* So that a mistyped name does not get a state/ folder. */
static bool check_is_contest(const ContestFolder *contest_folder, GError **error)
{
    g_autofree char *settings_path = g_build_filename(contest_folder->path, "contest.yaml", NULL);
    if (g_file_test(contest_folder->store_path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Findings) findings = findings_new();
    if (!g_file_test(settings_path, G_FILE_TEST_EXISTS))
        settings_free(settings_load(settings_path, findings));
    return findings_report(findings, error);
}

ContestFolder *contest_folder_open(const char *path, GError **error)
{
    g_autoptr(ContestFolder) contest_folder = contest_folder_new(path);
    if (!check_is_contest(contest_folder, error) || !lock_state(contest_folder, error) ||
        !asset_folder_make(contest_folder->blobs_dir, error) ||
        !open_store(contest_folder, STORE_WRITE, error) ||
        !credentials_load_key(contest_folder, error) ||
        !(contest_folder->config ? take_next_version : take_first_version)(contest_folder, error))
        return NULL;
    contest_folder->replication = replication_new(path, contest_folder->store);
    wall_clock_keep(contest_folder->store, wall_clock_boot_unix_ms(contest_folder->store));
    return store_commit(contest_folder->store, error) ? g_steal_pointer(&contest_folder) : NULL;
}

/* For a store of format 1. A derived limit or a generated test bears on the scores. */
static Config *view_started_config(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(ContestFiles) files = load_started_files(contest_folder, error);
    if (!files || !contest_folder_keep_every_run(contest_folder->store, files->problems, error))
        return NULL;
    g_autofree char *prepared_dir = prepared_dir_of_contest(contest_folder->path);
    for (guint i = 0; i < files->problems->len; i++)
        prepared_apply(prepared_dir, files->problems->pdata[i], NULL);
    return finish_started_config(contest_folder, g_steal_pointer(&files));
}

ContestFolder *contest_folder_view(const char *path, GError **error)
{
    g_autoptr(ContestFolder) contest_folder = contest_folder_new(path);
    if (!check_is_contest(contest_folder, error))
        return NULL;
    if (!g_file_test(contest_folder->store_path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_INPUT, "%s has no results: it has never been served", path);
        return NULL;
    }
    if (!open_store(contest_folder, STORE_READ, error))
        return NULL;
    if (!contest_folder->config)
        contest_folder->config = view_started_config(contest_folder, error);
    return contest_folder->config ? g_steal_pointer(&contest_folder) : NULL;
}

void contest_folder_free(ContestFolder *contest_folder)
{
    g_clear_pointer(&contest_folder->replication, replication_free);
    g_clear_pointer(&contest_folder->store, store_free);
    if (contest_folder->lock_fd >= 0)
        close(contest_folder->lock_fd);
    g_clear_pointer(&contest_folder->config, config_free);
    g_free(contest_folder->refusal);
    g_free(contest_folder->path);
    g_free(contest_folder->store_path);
    g_free(contest_folder->connect_path);
    g_free(contest_folder->passwords_path);
    g_free(contest_folder->blobs_dir);
    g_free(contest_folder);
}
