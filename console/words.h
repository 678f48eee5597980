/* How runs and standings are put into words, the same on a screen and in a shell. */
#pragma once

#include "shared/contest/verdict.h"
#include "shared/wire/message.h"

/* Colour only repeats this, and so does the sign before the words. */
typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_WAITING, TONE_ODD } Tone;

typedef struct {
    Tone tone;
    char text[64];
} Phrase;

char tone_sign(Tone tone); /* One of " +-?!". */

/* "Wrong answer on test 4", "Testing, 7 of 20", "Accepted (late)". */
Phrase words_for_run(const Wire__Run *run);

Phrase words_for_verdict(Verdict verdict);
Phrase words_for_outcome(Verdict verdict, uint32_t failed_test); /* From 1; 0 for none. */

/* "+", "+2", "-1", "?2" or ".". */
Phrase words_for_cell(const Wire__Cell *cell);
