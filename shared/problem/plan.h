/* Which tests to run next, and when the verdict is known.
 *
 * The plan walks the problem's groups in order, and stops wherever it lacks a result. Tests further
 * on may run meanwhile, side by side, and finish in any order; a result counts only when the walk
 * reaches it. So the judging is always the one that testing in order would give.
 *
 * A piece of work is a step. The first steps are the tests, under their own numbers. Later ones ask
 * the problem's grader about a group. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"

typedef struct Plan Plan;

Plan *plan_new(const Problem *problem);
/* Only the samples, to pass or fail. With none, the first test stands in for them, and any points
 * on it are a pass. Outputs need not include that test's, so there they pass untested. */
Plan *plan_new_for_samples(const Problem *problem);
/* All of the samples, whatever comes of each; or a contestant's own input, as step 0. */
Plan *plan_new_for_try(const Problem *problem, bool has_own_input);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* How many steps could still matter and are not being done. */
uint32_t plan_open_count(const Plan *plan);

/* The first such step, now the caller's to do; false if there is none. */
bool plan_take(Plan *plan, uint32_t *out_step);
void plan_give_back(Plan *plan, uint32_t step); /* Does nothing if the step has its result. */

/* What to ask the grader. Its verdict and its score, as CREDIT_POINTS, are the step's result. */
typedef struct {
    char *input; /* A line for each member of the group, as in "AC 12.5". */
    GStrv arguments;
} Grading;

/* Its input is NULL for a test. The texts last as long as the plan. */
Grading plan_grading(const Plan *plan, uint32_t step);

/* The first word on the compilation stands. No result counts before it. */
void plan_record_compilation(Plan *plan, bool has_succeeded, const char *output);
void plan_record(Plan *plan,
                 TestResult *result); /* Takes it. Its `test` is a step that was taken. */
void plan_abandon(Plan *plan, const char *fault); /* Ends it as a judge error. */

/* So far; its verdict is VERDICT_NONE until the plan is done. */
const Judging *plan_judging(const Plan *plan);
bool plan_is_done(const Plan *plan);
