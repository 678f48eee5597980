/* The submission to a runner problem: a few named files, of which ninja or make builds a target. */
#pragma once

#include "tester/kinds/attempt.h"

Build *project_build(Slot *slot, const Problem *problem, const Program *submission, GError **error);

/* Reads one call from the shim's line, runs the target, and writes back the outcome. If the target
 * goes past a limit, that is the attempt's verdict. A line that breaks off is no error here: the
 * runner has then ended, and is judged by how. */
bool project_serve_call(TestAttempt *attempt, int line_fd, GError **error);
