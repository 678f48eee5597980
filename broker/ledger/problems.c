#include "broker/ledger/problems.h"

#include "broker/ledger/log.h"
#include "broker/ledger/rulings.h"
#include "shared/wire/convert.h"

static const ProblemRecord *record_of(const Ledger *ledger, uint32_t problem)
{
    return config_record(ledger->config, ((const Problem *)ledger->problems->pdata[problem])->id);
}

const Limits *problems_package_limits(const Ledger *ledger, uint32_t problem)
{
    return &g_array_index(record_of(ledger, problem)->limits, Limits, 0);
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

static void follow_rulings(Ledger *ledger, uint32_t index)
{
    Problem *problem = ledger->problems->pdata[index];
    const ProblemRecord *record = record_of(ledger, index);
    const Limits *package = problems_package_limits(ledger, index);
    Limits limits = *package;
    ProblemState state = {.needs_proof = record->needs_proof};
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->is_undone || g_strcmp0(ruling->problem, problem->id) != 0)
            continue;
        if (ruling->kind == RULING_HOLD_JUDGING || ruling->kind == RULING_RESUME_JUDGING)
            state.is_held = ruling->kind == RULING_HOLD_JUDGING;
        /* The broker holds a version once. If the jury then resumes it, the jury has decided. */
        if (ruling->kind == RULING_HOLD_JUDGING && !ruling->author &&
            ruling->id > record->version_since_ruling)
            state.needs_proof = false;
        if (ruling->kind == RULING_TIME_LIMIT && ruling->id > record->time_limit_since_ruling)
            limits.time_ms = ruling->amount;
        if (ruling->kind == RULING_MEMORY_LIMIT && ruling->id > record->memory_limit_since_ruling)
            limits.memory_kib = ruling->amount;
    }
    if (limits.time_ms != problem->limits.time_ms ||
        limits.memory_kib != problem->limits.memory_kib)
        set_limits(problem, package, limits);
    bool is_plain = limits.time_ms == package->time_ms && limits.memory_kib == package->memory_kib;
    Digest version = is_plain ? record->version : problem_version(problem);
    state.version = g_intern_string(version.hex);
    ledger->problem_states[index] = state;
}

void problems_follow_rulings(Ledger *ledger)
{
    for (uint32_t problem = 0; problem < ledger->problems->len; problem++)
        follow_rulings(ledger, problem);
}

void problems_hold_defective(Ledger *ledger, uint32_t index, const char *defect)
{
    const Problem *problem = ledger->problems->pdata[index];
    rulings_record(ledger, (Ruling){.kind = RULING_HOLD_JUDGING,
                                    .at_unix_ms = ledger->now_unix_ms,
                                    .reason = (char *)defect,
                                    .problem = problem->id});
    log_alert(
        ledger, (LogEntry){0},
        "Problem %s cannot be judged rightly: %s. Correct it, reload, and resume its judging.",
        problem->label, defect);
}
