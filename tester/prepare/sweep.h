/* Runs a program on every test of a problem, whatever becomes of the earlier ones. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"
#include "tester/slots/slot_pool.h"

typedef struct {
    const GRegex *scope; /* Of the tests' names; NULL for all. */
    bool stops_when_too_slow;
} SweepExtent;

/* A TestResult for each test, or NULL for one that was not run, as none is of a program that does
 * not compile. Caller frees. */
GPtrArray *sweep_run(SlotPool *pool, const Problem *problem, const Program *program,
                     SweepExtent extent, GError **error);

/* The result that took longest, or NULL. The array may hold NULL. */
const TestResult *results_slowest(const GPtrArray *results);
bool results_have(const GPtrArray *results, Verdict verdict);

/* The program's language, if it is installed here. */
const Language *program_usable_language(SlotPool *pool, const Program *program);

#define CPYTHON "python3"
#define PYPY "pypy3"

/* Whether it is a Python program for which PyPy is installed, and allowed by the problem. */
bool program_may_use_pypy(SlotPool *pool, const Problem *problem, const Program *program);
