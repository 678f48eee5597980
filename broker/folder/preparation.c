#include "broker/folder/preparation.h"

#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/prepared.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>

static bool is_statement(Problem *problem, PendingStep *step, const void *unused)
{
    return step->kind == PENDING_STATEMENT;
}

static void note_defect(Problem *problem, const char *defect)
{
    if (!problem->defect)
        problem->defect = g_strdup(defect);
}

static void fold_all(const char *contest_path, const GPtrArray *problems)
{
    g_autoptr(Findings) findings = findings_new();
    g_autofree char *prepared_dir = prepared_dir_of_contest(contest_path);
    for (guint i = 0; i < problems->len; i++) {
        Problem *problem = problems->pdata[i];
        bool had_limit = problem->limits.time_ms > 0;
        g_autoptr(GError) error = NULL;
        if (!prepared_apply(prepared_dir, problem, &error)) {
            g_prefix_error(&error, "%s: ", problem->id);
            note_defect(problem, error->message);
        }
        pending_give_up_statements(problem, findings);
        if (!had_limit && problem->limits.time_ms)
            print_note("Problem %s (%s): the derived time limit is %s.", problem->label,
                       problem->id, format_limit(problem->limits.time_ms).text);
    }
    findings_report(findings, NULL);
}

/* False if there is nothing to compute. */
static bool announce(const GPtrArray *problems)
{
    bool has_work = false;
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        if (!problem->pending || problem->defect)
            continue;
        g_autofree char *left = pending_describe(problem->pending);
        print_note("Problem %s (%s): computing %s.", problem->label, problem->id, left);
        has_work = true;
    }
    return has_work;
}

/* What `agon-tester prepare --json` prints, or NULL. */
static json_t *run_tester(const char *contest_path)
{
    g_autofree char *path = g_canonicalize_filename(contest_path, NULL);
    g_auto(Descriptor) report = memfd_create("report", MFD_CLOEXEC);
    const char *argv[] = {"agon-tester", "prepare", "--json", path, NULL};
    GPid pid = report < 0 ? 0 : child_start((char **)argv, NULL, report, -1, NULL);
    if (!pid)
        return NULL;
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    lseek(report, 0, SEEK_SET);
    return json_loadfd(report, 0, NULL);
}

/* Gives the kind of its failure. */
static ErrorKind settle(Problem *problem, const json_t *report)
{
    /* The tester has warned of those that it could not convert. */
    pending_remove(problem, is_statement, NULL);
    if (!problem->pending || problem->defect)
        return ERROR_INPUT;
    int kind = ERROR_UNAVAILABLE;
    const char *message = NULL;
    json_unpack(json_object_get(json_object_get(report, "failures"), problem->id), "{si ss}",
                "status", &kind, "message", &message);
    if (kind != ERROR_INPUT &&
        problem->pending->steps->len == pending_count(problem->pending, PENDING_PROOF)) {
        print_note("Problem %s (%s) cannot be proved on this machine, so the testers will do it.",
                   problem->label, problem->id);
        return ERROR_INPUT;
    }
    g_autofree char *left = pending_describe(problem->pending);
    g_autofree char *unexplained =
        g_strdup_printf("%s: %s could not be computed", problem->id, left);
    note_defect(problem, message ? message : unexplained);
    return kind == ERROR_INPUT ? ERROR_INPUT : ERROR_UNAVAILABLE;
}

bool preparation_complete(const char *contest_path, ContestFiles *files, GError **error)
{
    fold_all(contest_path, files->problems);
    json_auto_t *report = NULL;
    if (announce(files->problems)) {
        report = run_tester(contest_path);
        fold_all(contest_path, files->problems);
    }
    ErrorKind kind = ERROR_INPUT;
    g_autoptr(GString) defects = g_string_new(NULL);
    for (guint i = 0; i < files->problems->len; i++) {
        Problem *problem = files->problems->pdata[i];
        ErrorKind own_kind = settle(problem, report);
        kind = MAX(kind, own_kind);
        if (problem->defect)
            g_string_append_printf(defects, "%s.\n", problem->defect);
    }
    return defects->len == 0 || error_set(error, kind, "%s", g_strchomp(defects->str));
}
