/* Where an output first departs from the answer, and how to say so. */
#pragma once

#include "tester/check/reader.h"

typedef struct {
    int64_t answer_offset; /* Of a token's start, a byte of white space or the end of the file. */
    int64_t output_offset;
    int64_t shared_bytes; /* How far the two tokens agree. */
} Mismatch;

/* One short line that is safe to display. Moves both readers. Caller frees. */
char *mismatch_describe(const Mismatch *mismatch, OutputReader *answer, OutputReader *output);
