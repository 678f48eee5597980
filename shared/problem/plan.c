#include "shared/problem/plan.h"

typedef struct {
    bool is_taken;
    TestResult *early_result; /* Waiting for the tests before it. */
} Step;

struct Plan {
    Judging *judging;
    Step *steps;
    uint32_t first_open; /* No test before this one is open. */
    uint32_t horizon;    /* Tests from this one on cannot matter: an earlier one failed. */
    uint32_t open_count;
};

Plan *plan_new(const Problem *problem)
{
    uint32_t count = problem->tests->len;
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){judging_new(), g_new0(Step, count), .horizon = count, .open_count = count};
    plan->judging->outcome.test_count = count;
    if (count == 0)
        plan_abandon(plan, "the problem has no tests");
    return plan;
}

void plan_free(Plan *plan)
{
    for (uint32_t i = 0; i < plan->judging->outcome.test_count; i++)
        g_clear_pointer(&plan->steps[i].early_result, test_result_free);
    judging_free(plan->judging);
    g_free(plan->steps);
    g_free(plan);
}

uint32_t plan_open_count(const Plan *plan)
{
    return plan_is_done(plan) ? 0 : plan->open_count;
}

bool plan_take(Plan *plan, uint32_t *out_test)
{
    if (plan_open_count(plan) == 0)
        return false;
    while (plan->steps[plan->first_open].is_taken)
        plan->first_open++;
    plan->steps[plan->first_open].is_taken = true;
    plan->open_count--;
    *out_test = plan->first_open;
    return true;
}

void plan_give_back(Plan *plan, uint32_t test)
{
    Step *step = &plan->steps[test];
    if (!step->is_taken || step->early_result || test < plan->judging->results->len)
        return;
    step->is_taken = false;
    plan->first_open = MIN(plan->first_open, test);
    plan->open_count += test < plan->horizon;
}

void plan_record_compilation(Plan *plan, bool has_succeeded, const char *output)
{
    if (plan->judging->compiler_output || plan_is_done(plan))
        return;
    plan->judging->compiler_output = g_strdup(output);
    if (!has_succeeded)
        plan->judging->outcome.verdict = VERDICT_CE;
}

static void join_judging(Judging *judging, TestResult *result)
{
    Outcome *outcome = &judging->outcome;
    g_ptr_array_add(judging->results, result);
    outcome->cpu_ms = MAX(outcome->cpu_ms, result->cpu_ms);
    outcome->memory_kib = MAX(outcome->memory_kib, result->memory_kib);
    outcome->tests_passed += result->verdict == VERDICT_AC;
    if (result->verdict != VERDICT_AC)
        outcome->failed_test = result->test + 1;
    if (result->verdict == VERDICT_JE)
        judging->fault = g_strdup(result->message);
    if (outcome->failed_test || outcome->tests_passed == outcome->test_count)
        outcome->verdict = result->verdict;
}

void plan_record(Plan *plan, TestResult *result)
{
    g_assert(plan->steps[result->test].is_taken && !plan->steps[result->test].early_result);
    plan->steps[result->test].early_result = result;
    while (result->verdict != VERDICT_AC && plan->horizon > result->test + 1)
        plan->open_count -= !plan->steps[--plan->horizon].is_taken;

    Judging *judging = plan->judging;
    while (!plan_is_done(plan) && plan->steps[judging->results->len].early_result)
        join_judging(judging, g_steal_pointer(&plan->steps[judging->results->len].early_result));
}

void plan_abandon(Plan *plan, const char *fault)
{
    if (plan_is_done(plan))
        return;
    plan->judging->outcome.verdict = VERDICT_JE;
    plan->judging->fault = g_strdup(fault);
}

const Judging *plan_judging(const Plan *plan)
{
    return plan->judging;
}

bool plan_is_done(const Plan *plan)
{
    return plan->judging->outcome.verdict != VERDICT_NONE;
}
