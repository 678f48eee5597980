/* Holds a running job to its limits. */
#pragma once

#include "tester/sandbox/slot/launch.h"

/* Returns when no process of the job is left, even on failure. */
bool watch_job(SlotProcess *slot, const SlotOrder *order, const Child *child, StderrPipe *errors,
               SandboxResult *result, SandboxError *error);
