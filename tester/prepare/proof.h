/* Proves a problem before anyone is judged on it: its programs must build, and must tell the jury's
 * answer from rubbish. A package can be read without a mistake and still fail this, as when its
 * checker speaks another protocol than it seems to. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/slots/slot_pool.h"

/* A fault of the problem is ERROR_INPUT, with its cure. Any other error is this machine's. It needs
 * the files of problem_proof_assets. */
bool proof_run(Slot *slot, const Problem *problem, GError **error);
