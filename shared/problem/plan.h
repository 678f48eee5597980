/* Which tests to run next, and when the verdict is known.
 *
 * Tests may run side by side and finish in any order. A result joins the judging only when all
 * before it have, so the judging is always the one that testing in order would give. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"

typedef struct Plan Plan;

Plan *plan_new(const Problem *problem);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* How many tests could still matter and are not being run. */
uint32_t plan_open_count(const Plan *plan);

/* The first such test, now the caller's to run; false if there is none. */
bool plan_take(Plan *plan, uint32_t *out_test);
void plan_give_back(Plan *plan, uint32_t test); /* Does nothing if the test has its result. */

/* The first word on the compilation stands. */
void plan_record_compilation(Plan *plan, bool has_succeeded, const char *output);
void plan_record(Plan *plan, TestResult *result); /* Takes it. The test must have been taken. */
void plan_abandon(Plan *plan, const char *fault); /* Ends it as a judge error. */

/* So far; its verdict is VERDICT_NONE until the plan is done. */
const Judging *plan_judging(const Plan *plan);
bool plan_is_done(const Plan *plan);
