/* How far an account has got with a problem. It comes from the account's own runs, because the
 * standings hide verdicts during the freeze. */
#pragma once

#include "console/ui/frame/app.h"
#include "shared/scoring/rules.h"

typedef struct {
    Cell cell;               /* As the true standings have it, but for the times of cases. */
    const Wire__Run *latest; /* Or NULL. */
    unsigned used;           /* Of the contest's runs for each problem. */
} Progress;

Progress progress_on(const App *app, const Wire__ProblemSummary *problem);
