#include "broker/preparation.h"

#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/shelf.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>

static bool is_statement(Problem *problem, PendingStep *step, const void *unused)
{
    return step->kind == PENDING_STATEMENT;
}

static bool fold_all(const char *contest_path, const GPtrArray *problems, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autofree char *shelf = shelf_of_contest(contest_path);
    for (guint i = 0; i < problems->len; i++) {
        Problem *problem = problems->pdata[i];
        bool had_limit = problem->limits.time_ms > 0;
        if (!shelf_fold(shelf, problem, error))
            return false;
        pending_give_up_statements(problem, findings);
        if (!had_limit && problem->limits.time_ms)
            print_note("Problem %s (%s): the derived time limit is %s.", problem->label,
                       problem->id, format_limit(problem->limits.time_ms).text);
    }
    return findings_report(findings, error);
}

static const Problem *find_unready(const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++)
        if (((const Problem *)problems->pdata[i])->pending)
            return problems->pdata[i];
    return NULL;
}

static void announce(const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_autofree char *left = pending_describe(problem->pending);
        if (*left)
            print_note("Problem %s (%s): computing %s.", problem->label, problem->id, left);
    }
}

/* Gives the kind of the tester's failure; it says what failed to the descriptor. */
static ErrorKind await_tester(GPid pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) <= ERROR_INPUT ? ERROR_INPUT
                                                                   : ERROR_UNAVAILABLE;
}

static bool explain(const Problem *problem, ErrorKind kind, int report_fd, GError **error)
{
    g_autoptr(GBytes) report = file_read_part(report_fd, 0, 64 * KIB);
    if (report && g_bytes_get_size(report))
        return error_set(error, kind, "%.*s", (int)g_bytes_get_size(report) - 1,
                         (const char *)g_bytes_get_data(report, NULL));
    g_autofree char *left = pending_describe(problem->pending);
    return error_set(error, kind, "%s: %s could not be computed", problem->id, left);
}

bool preparation_complete(const char *contest_path, ContestFolder *folder, GError **error)
{
    if (!fold_all(contest_path, folder->problems, error))
        return false;
    if (!find_unready(folder->problems))
        return true;
    announce(folder->problems);
    g_auto(Descriptor) report = memfd_create("report", MFD_CLOEXEC);
    if (report < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, "memfd_create");
    g_autofree char *path = g_canonicalize_filename(contest_path, NULL);
    GPid pid = child_start((char **)(const char *[]){"agon-tester", "prepare", path, NULL}, NULL,
                           report, -1, error);
    if (!pid)
        return false;
    ErrorKind kind = await_tester(pid);
    if (!fold_all(contest_path, folder->problems, error))
        return false;
    /* The tester has warned of those that it could not convert. */
    for (guint i = 0; i < folder->problems->len; i++)
        pending_remove(folder->problems->pdata[i], is_statement, NULL);
    const Problem *unready = find_unready(folder->problems);
    return !unready || explain(unready, kind, report, error);
}
