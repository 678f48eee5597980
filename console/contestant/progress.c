#include "console/contestant/progress.h"

#include <string.h>

Progress progress_on(const Desk *desk, const char *problem)
{
    const Model *model = desk->model;
    Progress progress = {0};
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        if (strcmp(run->problem, problem) != 0 || strcmp(run->team, desk->me->login) != 0)
            continue;
        progress.latest = run;
        if (progress.solving || run->counting != WIRE__COUNTING__COUNTED ||
            verdict_is_pending(run->verdict))
            continue;
        if (run->verdict == VERDICT_AC)
            progress.solving = run;
        else if (run->verdict != VERDICT_CE || model->contest->has_compile_error_penalty)
            progress.rejected++;
    }
    return progress;
}
