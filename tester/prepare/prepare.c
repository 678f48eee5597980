#include "tester/prepare/prepare.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/prepared.h"
#include "tester/prepare/makers.h"
#include "tester/prepare/progress.h"
#include "tester/prepare/thread_pool.h"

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
    const char *prepared_dir;
    const char
        *scratch_dir; /* In the prepared folder, so that a finished result is renamed into place. */
} StepBatch;

static bool write_result(Slot *slot, const Order *order, const char *path, GError **error)
{
    g_autofree char *users_dir = prepared_dir_of_user();
    g_autofree char *known = prepared_path(users_dir, order->step);
    if (g_file_test(known, G_FILE_TEST_IS_REGULAR))
        return file_copy(known, path, error);
    return kinds[order->step->kind].make(slot, order, error);
}

static bool shelve(Slot *slot, const StepBatch *round, const PendingStep *step, GError **error)
{
    g_autofree char *draft = g_build_filename(round->scratch_dir, "XXXXXX", NULL);
    g_autofree char *path = prepared_path(round->prepared_dir, step);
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
    const StepBatch *round = data;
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

static bool do_round(SlotPool *pool, const Problem *problem, PendingKind kind,
                     const char *prepared_dir, GError **error)
{
    g_autoptr(GPtrArray) steps = find_steps(problem->pending, kind);
    if (steps->len == 0)
        return true;
    g_autoptr(TemporaryFolder) scratch_dir =
        folder_make(prepared_dir, error) ? temporary_folder_new(prepared_dir, error) : NULL;
    if (!scratch_dir)
        return false;
    StepBatch round = {problem, steps, prepared_dir, scratch_dir};
    if (kind == PENDING_TIME_LIMIT)
        return do_step(pool->slots->pdata[0], 0, &round, error);
    g_autofree char *title = g_strdup_printf("%s: %s", problem->id, kinds[kind].doing);
    return thread_pool_run(pool, title, steps->len, do_step, &round, error);
}

static bool fold_known(Problem *problem, const char *prepared_dir, GError **error)
{
    /* A copy, since the last fold frees what is pending. */
    g_autofree char *contests =
        problem->pending ? g_strdup(problem->pending->contest_prepared_dir) : NULL;
    return (!contests || prepared_apply(contests, problem, error)) &&
           prepared_apply(prepared_dir, problem, error);
}

static bool prepare_kinds(SlotPool *pool, Problem *problem, const char *named_shelf,
                          PendingKind first, PendingKind last, GError **error)
{
    g_autofree char *prepared_dir = named_shelf ? g_strdup(named_shelf) : prepared_dir_of_user();
    bool is_fine = fold_known(problem, prepared_dir, error);
    for (PendingKind kind = first; is_fine && kind <= last; kind++)
        is_fine = do_round(pool, problem, kind, prepared_dir, error) &&
                  fold_known(problem, prepared_dir, error);
    if (!is_fine)
        g_prefix_error(error, "%s: ", problem->id);
    return is_fine;
}

bool prepare_problem(SlotPool *pool, Problem *problem, const char *prepared_dir, GError **error)
{
    return prepare_kinds(pool, problem, prepared_dir, PENDING_LIMITS, PENDING_TIME_LIMIT, error);
}

bool prepare_statements(SlotPool *pool, Problem *problem, const char *prepared_dir, GError **error)
{
    return prepare_kinds(pool, problem, prepared_dir, PENDING_STATEMENT, PENDING_STATEMENT, error);
}
