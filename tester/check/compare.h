/* The built-in checker. */
#pragma once

#include "shared/contest/verdict.h"
#include "shared/problem/comparison.h"
#include "tester/check/mismatch.h"

/* Compares two regular files from their starts, in flat memory. Gives AC or WA, or JE if one cannot
 * be read. Unless it is AC, *message names the line and what was expected and found; caller frees.
 */
Verdict compare_output(const Comparison *comparison, int answer_fd, int output_fd, char **message);

/* False if the files match. */
bool compare_locate(const Comparison *comparison, int answer_fd, int output_fd, Mismatch *out);
