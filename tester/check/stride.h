/* Short cuts through stretches where two files plainly agree, many bytes at a time. They only save
 * work: each may stop early, and what is left is compared byte by byte. */
#pragma once

#include "shared/problem/comparison.h"
#include "tester/check/reader.h"

/* Steps over matching tokens and white space. Starts and stops outside a token or at its start. */
void stride_over_tokens(OutputReader *answer, OutputReader *output, const Comparison *comparison);

/* Steps over equal bytes within one token. */
void stride_within_token(OutputReader *answer, OutputReader *output);
