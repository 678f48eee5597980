/* What the jury says will become of its solutions. */
#pragma once

#include "shared/package/programs.h"

#define VERDICTS_ACCEPTED VERDICT_BIT(VERDICT_AC)
#define VERDICTS_WRONG (VERDICT_BIT(VERDICT_WA) | VERDICT_BIT(VERDICT_PE))
#define VERDICTS_SLOW VERDICT_BIT(VERDICT_TLE)
#define VERDICTS_CRASHED                                                              \
    (VERDICT_BIT(VERDICT_RTE) | VERDICT_BIT(VERDICT_MLE) | VERDICT_BIT(VERDICT_OLE) | \
     VERDICT_BIT(VERDICT_SV))
#define VERDICTS_REJECTED (VERDICTS_WRONG | VERDICTS_SLOW | VERDICTS_CRASHED)

/* The verdicts that a folder's name or a tag allows at the first failed test; none if the word is
 * unknown. Several may be joined by commas or by "-or-". */
VerdictSet label_verdicts(const char *label, LabelRules rules);

/* Labels a solution by its folder, or by @EXPECTED_RESULTS@ and @EXPECTED_SCORE@ in its source. */
void label_solution(const Reader *reader, Solution *solution, const char *folder, LabelRules rules);

/* The highest @EXPECTED_SCORE@ in submissions/; 0 if there is none. */
Score labels_highest_score(const Reader *reader);
