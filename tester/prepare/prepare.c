#include "tester/prepare/prepare.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/shelf.h"
#include "tester/prepare/crew.h"
#include "tester/prepare/makers.h"
#include "tester/prepare/progress.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

static const struct {
    Maker *make;
    const char *doing;
} kinds[PENDING_KIND_COUNT] = {
    [PENDING_LIMITS] = {make_limits, "running limit scripts"},
    [PENDING_INPUT] = {make_input, "generating tests"},
    [PENDING_ANSWER] = {make_answer, "computing answers"},
    [PENDING_PROOF] = {make_proof, "proving its programs"},
    [PENDING_TIME_LIMIT] = {make_time_limit, "deriving the time limit"},
    [PENDING_STATEMENT] = {make_statement, "converting statements"},
};

/* All steps of one kind. */
typedef struct {
    const Problem *problem;
    GPtrArray *steps;
    const char *shelf;
    const char *scratch_dir; /* On the shelf, so that a finished result is renamed into place. */
} Round;

static bool write_result(Slot *slot, const Order *order, const char *path, GError **error)
{
    g_autofree char *users_shelf = shelf_of_user();
    g_autofree char *known = shelf_path(users_shelf, order->step);
    if (g_file_test(known, G_FILE_TEST_IS_REGULAR))
        return file_copy(known, path, error);
    return kinds[order->step->kind].make(slot, order, error);
}

static bool shelve(Slot *slot, const Round *round, const PendingStep *step, GError **error)
{
    g_autofree char *draft = g_build_filename(round->scratch_dir, "XXXXXX", NULL);
    g_autofree char *path = shelf_path(round->shelf, step);
    g_auto(Descriptor) fd = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, draft);
    if (!write_result(slot, &(Order){round->problem, step, fd, round->scratch_dir}, draft, error))
        return false;
    /* A power cut must not leave half a test under the name of a whole one. Jobs may run as
     * another user; the folders above keep everyone else out. */
    return (fchmod(fd, 0444) == 0 && fdatasync(fd) == 0 && rename(draft, path) == 0) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool do_step(Slot *slot, unsigned number, void *data, GError **error)
{
    const Round *round = data;
    const PendingStep *step = round->steps->pdata[number];
    if (shelve(slot, round, step, error))
        return true;
    if (step->kind == PENDING_INPUT || step->kind == PENDING_ANSWER)
        g_prefix_error(error,
                       "test %s: ", ((const Test *)round->problem->tests->pdata[step->test])->name);
    if (step->kind != PENDING_STATEMENT)
        return false;
    progress_clear();
    print_note("warning: %s: %s could not be converted, so teams get it as it is: %s",
               round->problem->id, step->program->name, (*error)->message);
    g_clear_error(error);
    return true;
}

static GPtrArray *find_steps(const Pending *pending, PendingKind kind)
{
    GPtrArray *steps = g_ptr_array_new();
    for (guint i = 0; pending && i < pending->steps->len; i++) {
        PendingStep *step = pending->steps->pdata[i];
        if (step->kind == kind &&
            (kind != PENDING_STATEMENT || markup_is_convertible(step->markup)))
            g_ptr_array_add(steps, step);
    }
    return steps;
}

static bool do_round(Workshop *workshop, const Problem *problem, PendingKind kind,
                     const char *shelf, GError **error)
{
    g_autoptr(GPtrArray) steps = find_steps(problem->pending, kind);
    if (steps->len == 0)
        return true;
    g_autoptr(TemporaryFolder) scratch_dir =
        folder_make(shelf, error) ? temporary_folder_new(shelf, error) : NULL;
    if (!scratch_dir)
        return false;
    Round round = {problem, steps, shelf, scratch_dir};
    if (kind == PENDING_TIME_LIMIT)
        return do_step(workshop->slots->pdata[0], 0, &round, error);
    g_autofree char *title = g_strdup_printf("%s: %s", problem->id, kinds[kind].doing);
    return crew_run(workshop, title, steps->len, do_step, &round, error);
}

static bool fold_known(Problem *problem, const char *shelf, GError **error)
{
    /* A copy, since the last fold frees what is pending. */
    g_autofree char *contests = problem->pending ? g_strdup(problem->pending->contest_shelf) : NULL;
    return (!contests || shelf_fold(contests, problem, error)) && shelf_fold(shelf, problem, error);
}

static bool prepare_kinds(Workshop *workshop, Problem *problem, const char *named_shelf,
                          PendingKind first, PendingKind last, GError **error)
{
    g_autofree char *shelf = named_shelf ? g_strdup(named_shelf) : shelf_of_user();
    bool is_fine = fold_known(problem, shelf, error);
    for (PendingKind kind = first; is_fine && kind <= last; kind++)
        is_fine =
            do_round(workshop, problem, kind, shelf, error) && fold_known(problem, shelf, error);
    if (!is_fine)
        g_prefix_error(error, "%s: ", problem->id);
    return is_fine;
}

bool prepare_problem(Workshop *workshop, Problem *problem, const char *shelf, GError **error)
{
    return prepare_kinds(workshop, problem, shelf, PENDING_LIMITS, PENDING_TIME_LIMIT, error);
}

bool prepare_statements(Workshop *workshop, Problem *problem, const char *shelf, GError **error)
{
    return prepare_kinds(workshop, problem, shelf, PENDING_STATEMENT, PENDING_STATEMENT, error);
}
