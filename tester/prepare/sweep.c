#include "tester/prepare/sweep.h"

#include "tester/compile/toolchain.h"
#include "tester/judging/trial.h"
#include "tester/prepare/progress.h"
#include "tester/prepare/thread_pool.h"

#include <stdatomic.h>

typedef struct {
    const Trial *trial;
    SweepExtent extent;
    GPtrArray *results;
    atomic_bool is_over;
} Sweep;

static void result_free(void *result)
{
    if (result)
        test_result_free(result);
}

static bool run_test(Slot *slot, unsigned test, void *data, GError **error)
{
    Sweep *sweep = data;
    const char *name = ((const Test *)sweep->trial->problem->tests->pdata[test])->name;
    if (sweep->is_over ||
        (sweep->extent.scope && !g_regex_match(sweep->extent.scope, name, 0, NULL)))
        return true;
    TestResult *result = trial_run_test(sweep->trial, slot, test, error);
    sweep->results->pdata[test] = result;
    if (result && result->verdict == VERDICT_TLE && sweep->extent.stops_when_too_slow)
        sweep->is_over = true;
    return result != NULL;
}

GPtrArray *sweep_run(SlotPool *pool, const Problem *problem, const Program *program,
                     SweepExtent extent, GError **error)
{
    g_autofree char *title = g_strdup_printf("%s: %s", problem->id, program->name);
    progress_show(title, 0, problem->tests->len);
    g_autoptr(Trial) trial = trial_prepare(pool->slots->pdata[0], problem, program, error);
    progress_clear();
    if (!trial)
        return NULL;
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(result_free);
    g_ptr_array_set_size(results, (gint)problem->tests->len);
    Sweep sweep = {trial, extent, results, !trial->solution->has_succeeded};
    bool is_done = thread_pool_run(pool, title, results->len, run_test, &sweep, error);
    return is_done ? g_steal_pointer(&results) : NULL;
}

const TestResult *results_slowest(const GPtrArray *results)
{
    const TestResult *slowest = NULL;
    for (guint i = 0; i < results->len; i++) {
        const TestResult *result = results->pdata[i];
        if (result && (!slowest || result->cpu_ms > slowest->cpu_ms))
            slowest = result;
    }
    return slowest;
}

bool results_have(const GPtrArray *results, Verdict verdict)
{
    for (guint i = 0; i < results->len; i++) {
        const TestResult *result = results->pdata[i];
        if (result && result->verdict == verdict)
            return true;
    }
    return false;
}

const Language *program_usable_language(SlotPool *pool, const Program *program)
{
    const Language *language = language_find(pool->languages, program->language);
    return language && toolchain_version(pool->slots->pdata[0], language, NULL) ? language : NULL;
}

bool program_may_use_pypy(SlotPool *pool, const Problem *problem, const Program *program)
{
    return g_strcmp0(program->language, CPYTHON) == 0 && problem_allows_language(problem, PYPY) &&
           program_usable_language(pool, &(Program){.language = (char *)PYPY});
}
