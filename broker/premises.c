#include "broker/premises.h"

#include "broker/change.h"
#include "broker/ledger/problems.h"
#include "broker/preparation.h"
#include "broker/standby/replica.h"
#include "broker/store/vault.h"
#include "broker/wall_clock.h"
#include "shared/base/disk.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

/* A problem with a mistake is in it too, and has its `defect`. */
static ContestFolder *load_folder(const char *path, Findings *findings)
{
    ContestFolder *folder = contest_folder_load_with_defects(path, findings);
    accounts_add_standard(folder->accounts);
    return folder;
}

/* Only after the preparation, whose results are kept under the problem as its package gives it. */
static Edition *make_edition(ContestFolder *folder)
{
    for (guint i = 0; folder->settings->scoring != SCORING_ICPC && i < folder->problems->len; i++)
        if (!((const Problem *)folder->problems->pdata[i])->is_scored)
            problem_score_by_tests(folder->problems->pdata[i], POINTS(100));
    return edition_new(folder);
}

static bool take_files(const Premises *premises, const ContestFolder *folder, GError **error)
{
    for (guint i = 0; i < folder->problems->len; i++)
        if (!vault_take_problem(premises->vault_dir, folder->problems->pdata[i], error))
            return false;
    return true;
}

Edition *premises_read(const Premises *premises, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFolder) folder = load_folder(premises->path, findings);
    bool is_ready = findings_report_in_full(findings, error) &&
                    preparation_complete(premises->path, folder, error) &&
                    take_files(premises, folder, error);
    return is_ready ? make_edition(g_steal_pointer(&folder)) : NULL;
}

/* The organiser's own files too: if a power cut emptied one that was just saved, the next start
 * would take that for an edit. Either folder may be a link to another disk. */
bool premises_sync(const Premises *premises, GError **error)
{
    g_autofree char *problems = g_build_filename(premises->path, "problems", NULL);
    const char *const folders[] = {premises->path, problems, premises->vault_dir};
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
bool premises_keep_every_run(Store *store, const GPtrArray *problems, GError **error)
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

static Premises *premises_new(const char *path)
{
    Premises *premises = g_new(Premises, 1);
    *premises = (Premises){
        .path = g_strdup(path),
        .store_path = g_build_filename(path, "state", "contest.db", NULL),
        .connect_path = g_build_filename(path, "state", "connect", NULL),
        .passwords_path = g_build_filename(path, "state", "passwords.csv", NULL),
        .vault_dir = g_build_filename(path, "state", "files", NULL),
        .lock_fd = -1,
    };
    return premises;
}

/* Gives the premises the store's version, unless it has none. */
static bool open_store(Premises *premises, StoreAccess access, GError **error)
{
    g_autoptr(GError) damage = NULL;
    premises->store = store_open(premises->store_path, access, error);
    if (premises->store)
        premises->edition = edition_load(premises->store, premises->vault_dir, &damage);
    if (damage)
        return error_set(error, error_kind(damage), "%s: %s", premises->store_path,
                         damage->message);
    return premises->store != NULL;
}

static bool has_recorded_start(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT 1 FROM rulings WHERE kind = 'start'");
    return rows_next(rows);
}

/* A store of format 1 has no version, so the files are all that there is. They may have findings
 * that the Agon which started the contest did not make. Those must not stop it. */
static ContestFolder *load_started_folder(const Premises *premises, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFolder) folder = load_folder(premises->path, findings);
    if (findings->error_count > folder->defect_count) {
        findings_report_in_full(findings, error);
        return NULL;
    }
    findings_report(findings, NULL);
    return g_steal_pointer(&folder);
}

static Edition *finish_started_edition(const Premises *premises, ContestFolder *folder)
{
    Edition *edition = make_edition(folder);
    g_autoptr(GString) unheard = g_string_new(NULL);
    edition_keep_labels(edition, premises->store, unheard);
    return edition;
}

static Edition *read_started_edition(const Premises *premises, GError **error)
{
    g_autoptr(ContestFolder) folder = load_started_folder(premises, error);
    if (!folder)
        return NULL;
    preparation_complete(premises->path, folder, NULL);
    for (guint i = 0; i < folder->problems->len; i++)
        if (!problem_fill_gaps(folder->problems->pdata[i], error))
            return NULL;
    if (!take_files(premises, folder, error))
        return NULL;
    return finish_started_edition(premises, g_steal_pointer(&folder));
}

static bool issue_credentials(const Premises *premises, GError **error)
{
    g_autoptr(Credentials) credentials =
        credentials_choose(premises, premises->edition->folder->accounts, error);
    return credentials && credentials_issue(premises, credentials, error);
}

static bool take_first_version(Premises *premises, GError **error)
{
    Edition *edition = premises->edition = has_recorded_start(premises->store)
                                               ? read_started_edition(premises, error)
                                               : premises_read(premises, error);
    if (!edition || !premises_keep_every_run(premises->store, edition->folder->problems, error) ||
        !premises_sync(premises, error))
        return false;
    g_autoptr(Ledger) ledger = ledger_load(premises, error);
    if (!ledger || !issue_credentials(premises, error))
        return false;
    edition_store(edition, premises->store, NULL, ledger->now_unix_ms);
    edition_forget_other_labels(edition, premises->store);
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
        const Asset *damaged = vault_find_damage(ledger->problems->pdata[i]);
        if (!damaged || ledger->problem_states[i].is_held)
            continue;
        g_autofree char *defect = g_strdup_printf("its stored file %s is damaged", damaged->path);
        problems_hold_defective(ledger, i, defect);
    }
}

static bool keep_stored_version(Premises *premises, const GError *cause, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_load(premises, error);
    if (!ledger)
        return false;
    /* Nothing is lost yet if the organiser corrects the files first. */
    if (!contest_has_started(ledger) && error_kind(cause) != ERROR_REFUSED)
        return error_set(error, error_kind(cause), "%s", cause->message);
    /* A mistake in a list of passwords must not stop the contest. The store has the keys. */
    g_autoptr(GError) failure = NULL;
    if (!issue_credentials(premises, &failure) && error_kind(failure) != ERROR_INPUT)
        return error_set(error, error_kind(failure), "%s", failure->message);
    change_refuse(premises, ledger, NULL, cause);
    hold_damaged_problems(ledger);
    return true;
}

static bool enter_change(Premises *premises, const Change *change, GError **error)
{
    if (change->differences->len == 0)
        return credentials_issue(premises, change->credentials, error);
    print_note("The files have changed:\n%s", change->differences->str);
    g_autoptr(Ledger) ledger = ledger_load(premises, error);
    return ledger && change_enter(change, ledger, NULL, error);
}

static bool take_next_version(Premises *premises, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Edition *edition = premises_read(premises, &cause);
    g_autoptr(Change) change = edition ? change_assess(premises, edition, &cause) : NULL;
    if (!change || change->refusal)
        return keep_stored_version(premises, change ? change->refusal : cause, error);
    if (!enter_change(premises, change, error))
        return false;
    edition_free(premises->edition);
    premises->edition = g_steal_pointer(&change->edition);
    return true;
}

/* So that a mistyped name does not get a state/ folder. */
static bool check_is_contest(const Premises *premises, GError **error)
{
    g_autofree char *settings_path = g_build_filename(premises->path, "contest.yaml", NULL);
    if (g_file_test(premises->store_path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Findings) findings = findings_new();
    if (!g_file_test(settings_path, G_FILE_TEST_EXISTS))
        settings_free(settings_load(settings_path, findings));
    return findings_report(findings, error);
}

Premises *premises_open(const char *path, GError **error)
{
    g_autoptr(Premises) premises = premises_new(path);
    if (!check_is_contest(premises, error) || !lock_state(premises, error) ||
        !asset_folder_make(premises->vault_dir, error) ||
        !open_store(premises, STORE_WRITE, error) || !credentials_load_key(premises, error) ||
        !(premises->edition ? take_next_version : take_first_version)(premises, error))
        return NULL;
    premises->supply = supply_new(path, premises->store);
    wall_clock_keep(premises->store, wall_clock_boot_unix_ms(premises->store));
    return store_commit(premises->store, error) ? g_steal_pointer(&premises) : NULL;
}

/* For a store of format 1. A derived limit or a generated test bears on the scores. */
static Edition *view_started_edition(const Premises *premises, GError **error)
{
    g_autoptr(ContestFolder) folder = load_started_folder(premises, error);
    if (!folder || !premises_keep_every_run(premises->store, folder->problems, error))
        return NULL;
    g_autofree char *shelf = shelf_of_contest(premises->path);
    for (guint i = 0; i < folder->problems->len; i++)
        shelf_fold(shelf, folder->problems->pdata[i], NULL);
    return finish_started_edition(premises, g_steal_pointer(&folder));
}

Premises *premises_view(const char *path, GError **error)
{
    g_autoptr(Premises) premises = premises_new(path);
    if (!check_is_contest(premises, error))
        return NULL;
    if (!g_file_test(premises->store_path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_INPUT, "%s has no results: it has never been served", path);
        return NULL;
    }
    if (!open_store(premises, STORE_READ, error))
        return NULL;
    if (!premises->edition)
        premises->edition = view_started_edition(premises, error);
    return premises->edition ? g_steal_pointer(&premises) : NULL;
}

void premises_free(Premises *premises)
{
    g_clear_pointer(&premises->supply, supply_free);
    g_clear_pointer(&premises->store, store_free);
    if (premises->lock_fd >= 0)
        close(premises->lock_fd);
    g_clear_pointer(&premises->edition, edition_free);
    g_free(premises->refusal);
    g_free(premises->path);
    g_free(premises->store_path);
    g_free(premises->connect_path);
    g_free(premises->passwords_path);
    g_free(premises->vault_dir);
    g_free(premises);
}
