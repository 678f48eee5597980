/* ICPC graders: programs that turn the marks of a group's members into the group's own. */
#pragma once

#include "shared/problem/plan.h"
#include "tester/compile/build.h"

/* Sets the verdict and the credit; JE if the grader breaks its protocol. False is our fault. */
bool grader_ask(Slot *slot, const Problem *problem, const Build *grader, Grading grading,
                TestResult *result, GError **error);

/* From the likes of "AC 12.5". */
bool grader_read_mark(const char *text, TestResult *result);
