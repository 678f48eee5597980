/* Whether the time limit leaves room on both sides. */
#include "tester/verify/review.h"

#include "shared/package/labels.h"
#include "tester/judging/trial.h"
#include "tester/prepare/sweep.h"

/* Legacy packages derive a limit of five times the slowest solution, but those that state one
 * rarely keep to that. */
#define MAX_ROOM_PERCENT 200
/* With no slow solution to go by, a limit is loose above both of these. */
#define LOOSE_FACTOR 10
#define LOOSE_LIMIT_MS (2 * MS_PER_S)

static bool must_be_slow(const Check *check)
{
    VerdictSet expected = check->solution->expected;
    return !check->skip_reason && (expected & ~VERDICTS_WRONG) == VERDICTS_SLOW;
}

static const Check *find_slowest_accepted(const GArray *checks)
{
    const Check *slowest = NULL;
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        if (!check->skip_reason && check->solution->expected == VERDICTS_ACCEPTED &&
            (!slowest || check->outcome.cpu_ms > slowest->outcome.cpu_ms))
            slowest = check;
    }
    return slowest;
}

static bool has_slow_one(const GArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        if (check->outcome.verdict == VERDICT_TLE || must_be_slow(check))
            return true;
    }
    return false;
}

static void weigh_accepted(Review *review, const Check *slowest)
{
    const Program *program = slowest->solution->program;
    int64_t limit_ms = slowest->limit_ms;
    int64_t cpu_ms = slowest->outcome.cpu_ms;
    uint32_t room_percent = MIN(review->verify_data->timing.accepted_percent, MAX_ROOM_PERCENT);
    if (cpu_ms * room_percent > limit_ms * 100)
        review_warn(review,
                    "the time limit is tight: %s takes %s of %s; a limit should be at least "
                    "%g times that",
                    program->name, format_seconds(cpu_ms).text, format_limit(limit_ms).text,
                    room_percent / 100.0);
    else if (limit_ms > MAX(cpu_ms * LOOSE_FACTOR, LOOSE_LIMIT_MS) && !has_slow_one(review->checks))
        review_warn(review,
                    "the time limit may be loose: the slowest accepted solution takes %s of "
                    "%s, and none is too slow",
                    format_seconds(cpu_ms).text, format_limit(limit_ms).text);
}

/* The test that it failed is the likeliest to be slow, and spares running the others. */
static bool is_slow_again(Slot *slot, const Problem *problem, const Check *check)
{
    g_autoptr(Trial) trial = trial_prepare(slot, problem, check->solution->program, NULL);
    g_autoptr(TestResult) result =
        trial ? trial_run_test(trial, slot, check->failed_test, NULL) : NULL;
    return result && result->verdict == VERDICT_TLE;
}

static bool weigh_slow(Review *review, SlotPool *pool, const Check *check, GError **error)
{
    const Program *program = check->solution->program;
    uint32_t margin_percent = review->verify_data->timing.too_slow_percent;
    Problem longer = *review->problem;
    longer.limits.time_ms = longer.limits.time_ms * margin_percent / 100;
    if (problem_language_limits(&longer, program->language) ||
        is_slow_again(pool->slots->pdata[0], &longer, check))
        return true;
    g_autoptr(GPtrArray) results =
        sweep_run(pool, &longer, program, (SweepExtent){.stops_when_too_slow = true}, error);
    const TestResult *slowest = results ? results_slowest(results) : NULL;
    if (slowest && slowest->verdict != VERDICT_TLE)
        review_warn(review,
                    "the time limit is loose: %s needs only %s, and a slow solution should "
                    "take %g times the limit",
                    program->name, format_seconds(slowest->cpu_ms).text, margin_percent / 100.0);
    return results != NULL;
}

bool review_timing(Review *review, SlotPool *pool, GError **error)
{
    const Check *slowest = find_slowest_accepted(review->checks);
    if (slowest && !problem_fixed_language(review->problem))
        weigh_accepted(review, slowest);
    for (guint i = 0; i < review->checks->len; i++) {
        const Check *check = &g_array_index(review->checks, Check, i);
        if (!must_be_slow(check))
            continue;
        if (check->outcome.verdict == VERDICT_AC)
            review_warn(review, "the time limit is loose: %s passes in %s",
                        check->solution->program->name, format_seconds(check->outcome.cpu_ms).text);
        else if (check->outcome.verdict == VERDICT_TLE && !weigh_slow(review, pool, check, error))
            return false;
    }
    return true;
}
