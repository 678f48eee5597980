#include "broker/ledger/problems.h"

#include "shared/wire/convert.h"

const Limits *problems_package_limits(const Ledger *ledger, uint32_t problem)
{
    return &g_array_index((GArray *)ledger->edition->package_limits->pdata[problem], Limits, 0);
}

/* A language with limits of its own keeps its proportion of time, and its margin of memory. */
static void set_limits(Problem *problem, const Limits *package, Limits limits)
{
    problem->limits = limits;
    for (guint i = 0; i < problem->language_limits->len; i++) {
        Limits *own = &g_array_index(problem->language_limits, LanguageLimits, i).limits;
        own->time_ms = package[i + 1].time_ms * limits.time_ms / MAX(package->time_ms, 1);
        own->memory_kib =
            MAX(package[i + 1].memory_kib + limits.memory_kib - package->memory_kib, KIB);
    }
}

static const char *find_version(const Ledger *ledger, uint32_t index, bool has_package_limits)
{
    const GArray *versions = ledger->edition->problem_versions;
    if (versions->len == 0)
        return NULL;
    Digest version = has_package_limits ? g_array_index(versions, Digest, index)
                                        : problem_version(ledger->problems->pdata[index]);
    return g_intern_string(version.hex);
}

static void follow_rulings(Ledger *ledger, uint32_t index)
{
    Problem *problem = ledger->problems->pdata[index];
    const Limits *package = problems_package_limits(ledger, index);
    Limits limits = *package;
    bool is_held = false;
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->is_undone || g_strcmp0(ruling->problem, problem->id) != 0)
            continue;
        if (ruling->kind == RULING_HOLD_JUDGING || ruling->kind == RULING_RESUME_JUDGING)
            is_held = ruling->kind == RULING_HOLD_JUDGING;
        limits.time_ms = ruling->kind == RULING_TIME_LIMIT ? ruling->amount : limits.time_ms;
        limits.memory_kib =
            ruling->kind == RULING_MEMORY_LIMIT ? ruling->amount : limits.memory_kib;
    }
    if (limits.time_ms != problem->limits.time_ms ||
        limits.memory_kib != problem->limits.memory_kib)
        set_limits(problem, package, limits);
    bool is_plain = limits.time_ms == package->time_ms && limits.memory_kib == package->memory_kib;
    ledger->problem_states[index] = (ProblemState){find_version(ledger, index, is_plain), is_held};
}

void problems_follow_rulings(Ledger *ledger)
{
    for (uint32_t problem = 0; problem < ledger->problems->len; problem++)
        follow_rulings(ledger, problem);
}
