/* What the jury sees of an output and an answer that first differ far from their starts. */
#pragma once

#include "shared/problem/comparison.h"
#include "shared/problem/judging.h"

/* If the difference lies too far in for the result's excerpt of the output, replaces that, and adds
 * one of the answer. Both then start at the same point before the difference. */
void difference_excerpt(const Comparison *comparison, int answer_fd, int output_fd,
                        TestResult *result);
