/* How runs and standings are put into words, the same on a screen and in a shell. */
#pragma once

#include "console/client/model.h"
#include "shared/base/translation.h"
#include "shared/contest/score.h"
#include "shared/contest/verdict.h"

/* Colour only repeats this, and so does the sign before the words. */
typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_WAITING, TONE_ODD, TONE_PARTLY } Tone;

typedef struct {
    Tone tone;
    char text[160];
} Phrase;

char tone_sign(Tone tone); /* One of " +-?!~". */

/* "Wrong answer on test 4", "Testing, 7 of 20", "Accepted (late)". */
Phrase words_for_run(const Wire__Run *run);

/* The same with the score, where the contest counts one: "Wrong answer, 70 points". */
Phrase words_for_result(const Model *model, const Wire__Run *run);

/* "70 points" or "9 cases", in the tone of its share of the problem's full score. */
Phrase words_for_score(const Model *model, const Wire__ProblemSummary *problem, Score score);

/* A run's verdict and score before a rejudge, and after it. */
Phrase words_before_change(const Model *model, const Wire__VerdictChange *change);
Phrase words_after_change(const Model *model, const Wire__VerdictChange *change);
bool change_matters(const Model *model, const Wire__VerdictChange *change);

Phrase phrase_of(Tone tone, const char *format, ...) G_GNUC_PRINTF(2, 3);

Phrase words_for_verdict(Verdict verdict);
Phrase words_for_outcome(Verdict verdict, uint32_t failed_test); /* From 1; 0 for none. */

/* The figures by which the contest ranks a team. */
typedef struct {
    size_t count;
    struct {
        const char *title; /* "Penalty" */
        Figure value;      /* "183" */
        const char *unit;  /* "min penalty", to follow the value in a sentence. */
    } at[2];
} Totals;

Figure words_for_rank(uint32_t rank); /* "-" for 0. */
Totals words_for_place(const Model *model, const Wire__Place *place);
Totals words_for_row(const Model *model, const Wire__Row *row);

/* "gold", "group winner", both, or nothing. */
Phrase words_for_awards(const Placing *placing);

/* With a capital, in any alphabet. Caller frees. */
char *words_as_sentence(const char *text);

/* A statement's code, or "default" if its package gives none. */
const char *words_for_language(const char *code);

/* How a solution gets its input and gives its answer, as a sentence. Caller frees. */
char *words_for_kind(const Wire__ProblemSummary *problem);

/* A sentence for someone who sees the verdict for the first time; NULL if it needs none. */
const char *words_for_meaning(Verdict verdict);

Phrase words_for_origin(const Wire__ShelvedFile *file); /* "run 12 on C", "backed up" */
Phrase words_for_own_task(const Wire__Task *task);      /* A team's call or printout. */

/* Of a clarification that is about no problem. An empty one is "General". */
const char *words_for_category(const char *category);

/* The jury's own words as they are, and the broker's notice of a rejudge in the user's language. */
const char *words_for_answer(const Wire__Clarification *thread);
