/* Numbers in an output or an answer. */
#pragma once

#include "shared/problem/comparison.h"
#include "tester/check/reader.h"

/* digits × 10^exponent, cut to 19 significant digits. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
    bool is_negative;
} Decimal;

/* Reads a token of any length in the ICPC grammar: 12, -.5 or 3.E+8, but not nan, 0x1 or 2.5xyz.
 * If it is something else, gives false and leaves the reader somewhere within it. */
bool decimal_read(OutputReader *reader, Decimal *out);

/* Whether `found` is within either tolerance. Never so for a number too large for a double. */
bool decimal_is_close(const Decimal *expected, const Decimal *found, const Comparison *comparison);
