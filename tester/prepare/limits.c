#include "tester/prepare/makers.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/package/prepared.h"
#include "tester/prepare/sweep.h"
#include "tester/prepare/tool.h"
#include "tester/slots/job.h"

#include <string.h>

/* What solutions are given while the real limit is unknown. */
#define TIMING_LIMIT_MS (30 * MS_PER_S)
/* A Python solution that is slower than this was hardly meant for CPython. */
#define CPYTHON_LIMIT_MS (2 * MS_PER_S)

static bool write_limits(const Order *order, Limits limits, GError **error)
{
    g_autofree char *text = prepared_format_limits(limits);
    return file_write_all(order->fd, text, strlen(text)) ||
           error_from_errno(error, ERROR_UNAVAILABLE, "writing the limits");
}

/* The lines are seconds for all repetitions together, repetitions, MiB of memory, KiB of output. */
static bool parse_limits(const char *text, Limits *limits)
{
    g_auto(GStrv) lines = g_regex_split_simple("\\s+", text + strspn(text, " \t\n"), 0, 0);
    guint64 repetitions = 0;
    int64_t memory_bytes = 0;
    if (g_strv_length(lines) < 4 || !duration_parse(lines[0], MS_PER_S, &limits->time_ms) ||
        !g_ascii_string_to_unsigned(lines[1], 10, 1, INT32_MAX, &repetitions, NULL) ||
        !size_parse(lines[2], MIB, &memory_bytes) ||
        !size_parse(lines[3], KIB, &limits->output_bytes))
        return false;
    limits->time_ms /= (int64_t)repetitions;
    limits->memory_kib = memory_bytes / KIB;
    return limits->time_ms > 0 && limits->memory_kib > 0 && limits->output_bytes > 0;
}

bool make_limits(Slot *slot, const Order *order, GError **error)
{
    const Program *script = order->step->program;
    g_auto(Descriptor) output = capture_open(error);
    g_autofree SandboxFile *files = job_files(script->files);
    SandboxJob job = tool_job(output);
    job.limits = tool_limits;
    job.seed_files = files;
    job.argv = (const char *const[]){"sh", "-c",
                                     "sed -i 's/\\r$//' \"./$0\" && chmod +x \"./$0\" && \"./$0\"",
                                     files[0].name, NULL};
    if (output < 0 || !tool_run(slot, script->name, job, 0, error))
        return false;
    g_autofree char *text = capture_text(output, MAX_MESSAGE_BYTES);
    Limits limits = {0};
    if (!parse_limits(text, &limits))
        return error_set(error, ERROR_INPUT,
                         "%s must print four numbers: seconds, repetitions, MiB of memory and KiB "
                         "of output; it printed \"%s\"",
                         script->name, text);
    return write_limits(order, limits, error);
}

/* The slowest test, as it would be in a language with no time factor. */
typedef struct {
    int64_t cpu_ms;
    const char *obstacle; /* Why there is no time; or NULL. */
    bool has_crashed;
} Timing;

static bool measure(SlotPool *pool, Problem problem, const Program *program, const GRegex *scope,
                    int64_t limit_ms, Timing *out, GError **error)
{
    const Language *language = program_usable_language(pool, program);
    *out = (Timing){.obstacle = "is in no language that is installed"};
    if (!language)
        return true;
    problem.limits.time_ms = limit_ms;
    SweepExtent extent = {scope, .stops_when_too_slow = true};
    g_autoptr(GPtrArray) results = sweep_run(pool, &problem, program, extent, error);
    if (!results)
        return false;
    const TestResult *slowest = results_slowest(results);
    out->cpu_ms = slowest ? slowest->cpu_ms * 100 / language->time_percent : 0;
    out->has_crashed = results_have(results, VERDICT_RTE);
    out->obstacle = !slowest ? "does not compile, or has no tests to run"
                    : results_have(results, VERDICT_TLE) ? "did not finish"
                                                         : NULL;
    return true;
}

/* Leaves an obstacle if neither CPython is quick nor PyPy able. */
static bool measure_python(SlotPool *pool, const Problem *problem, const Timed *timed, Timing *out,
                           GError **error)
{
    Program program = *timed->solution->program;
    if (!measure(pool, *problem, &program, timed->scope, CPYTHON_LIMIT_MS, out, error))
        return false;
    if (!out->obstacle)
        return true;
    Timing quicker;
    program.language = (char *)PYPY;
    if (!measure(pool, *problem, &program, timed->scope, TIMING_LIMIT_MS, &quicker, error))
        return false;
    if (!quicker.obstacle && !quicker.has_crashed) {
        print_note("warning: %s: the time limit is derived from %s under PyPy, since it is slow "
                   "under CPython",
                   problem->id, program.name);
        *out = quicker;
    }
    return true;
}

/* Raises *slowest_ms to the solution's time. */
static bool time_solution(SlotPool *pool, const Problem *problem, const Timed *timed,
                          int64_t *slowest_ms, GError **error)
{
    const Program *program = timed->solution->program;
    Timing timing = {.obstacle = "was not run"};
    if (problem->pending->timing.expects_pypy && program_may_use_pypy(pool, problem, program) &&
        !measure_python(pool, problem, timed, &timing, error))
        return false;
    if (timing.obstacle &&
        !measure(pool, *problem, program, timed->scope, TIMING_LIMIT_MS, &timing, error))
        return false;
    if (timing.obstacle)
        print_note("warning: %s: the time limit is derived without %s, which %s", problem->id,
                   program->name, timing.obstacle);
    else
        *slowest_ms = MAX(*slowest_ms, timing.cpu_ms);
    return true;
}

bool make_time_limit(Slot *slot, const Order *order, GError **error)
{
    const Pending *pending = order->problem->pending;
    int64_t accepted_ms = -1;
    int64_t others_ms = -1;
    for (guint i = 0; i < pending->timed->len; i++) {
        const Timed *timed = &g_array_index(pending->timed, Timed, i);
        bool is_accepted = timed->solution->expected & VERDICT_BIT(VERDICT_AC);
        if (!time_solution(slot->pool, order->problem, timed,
                           is_accepted ? &accepted_ms : &others_ms, error))
            return false;
    }
    if (accepted_ms < 0)
        return error_set(error, ERROR_INPUT,
                         "no accepted solution could be timed, so there is no time limit; give the "
                         "problem a time_limit in problems.yaml");
    int64_t limit_ms = timing_rule_limit_ms(pending->timing, MAX(accepted_ms, others_ms));
    return write_limits(order, (Limits){.time_ms = limit_ms}, error);
}
