/* Does a problem's pending steps in the sandbox, and folds the results into it.
 *
 * Results go in the prepared folder that is named, or with NULL in the user's. What the problem's
 * contest or the user has in a prepared folder already is not computed again. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/slots/slot_pool.h"

/* All that judging needs. Errors start with the problem's id. */
bool prepare_problem(SlotPool *pool, Problem *problem, const char *prepared_dir, GError **error);

/* A statement that cannot be converted gets a warning, and stays as it is. */
bool prepare_statements(SlotPool *pool, Problem *problem, const char *prepared_dir, GError **error);
