/* How far an account has got with a problem. It comes from the account's own runs, because the
 * standings hide verdicts during the freeze. */
#pragma once

#include "console/ui/frame/desk.h"

typedef struct {
    const Wire__Run *solving; /* Each may be NULL. */
    const Wire__Run *latest;
    unsigned rejected; /* Those before the solving run that cost a penalty. */
} Progress;

Progress progress_on(const Desk *desk, const char *problem);
