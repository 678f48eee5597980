/* Does a problem's pending steps in the sandbox, and folds the results into it.
 *
 * Results go on the shelf that is named, or with NULL on the user's. What the problem's contest or
 * the user has on a shelf already is not computed again. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/workshop.h"

/* All that judging needs. Errors start with the problem's id. */
bool prepare_problem(Workshop *workshop, Problem *problem, const char *shelf, GError **error);

/* A statement that cannot be converted gets a warning, and stays as it is. */
bool prepare_statements(Workshop *workshop, Problem *problem, const char *shelf, GError **error);
