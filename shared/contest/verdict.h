/* What a test or a run came to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The numbers travel in messages: add at the end. */
typedef enum {
    VERDICT_NONE, /* Not known yet. */
    VERDICT_AC,
    VERDICT_WA,
    VERDICT_PE,
    VERDICT_TLE,
    VERDICT_MLE,
    VERDICT_OLE,
    VERDICT_RTE,
    VERDICT_SV,
    VERDICT_CE,
    VERDICT_JE,
    VERDICT_COUNT,
} Verdict;

typedef uint32_t VerdictSet;
#define VERDICT_BIT(verdict) ((VerdictSet)1 << (verdict))

const char *verdict_code(Verdict verdict);  /* "WA"; NULL for none. */
const char *verdict_words(Verdict verdict); /* "Wrong answer" */
Verdict verdict_parse(const char *code);    /* In any letter case; VERDICT_NONE if unknown. */

/* A judge error is our fault, so for the team the run is still open. */
bool verdict_is_pending(Verdict verdict);

/* The exit status of a command that waited for this verdict. */
int verdict_exit_status(Verdict verdict);

/* What a team is told when a rejudge changes a result. The broker stores it in English, and the
 * console knows it by these words in order to translate it. */
#define REJUDGE_NOTICE N_("The jury has judged your run %u again. It was: %s. It is now: %s.")
