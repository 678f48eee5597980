/* What a contest's packages leave to be computed. The tester program does it, in its sandbox. */
#pragma once

#include "shared/package/contest_files.h"

/* Makes every problem ready to judge, from the results in state/. If some are missing it runs
 * agon-tester and waits, which may take minutes. Prints the limits that were derived.
 *
 * A problem that fails gets its `defect`, and a line of the error. Where this machine lacks the
 * sandbox or a compiler for a proof, that step stays pending, and testers do it. */
bool preparation_complete(const char *contest_path, ContestFiles *files, GError **error);
