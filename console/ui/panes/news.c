#include "console/ui/panes/news.h"

#include "shared/contest/clock.h"

#include <string.h>

void news_of_phase(Desk *desk, const Wire__Update *update)
{
    static const char *const sentences[] = {
        [PHASE_BEFORE] = "The contest has not started.",
        [PHASE_RUNNING] = "The contest has started.",
        [PHASE_FROZEN] = "The public standings are now frozen.",
        [PHASE_ENDED] = "The contest is over.",
        [PHASE_THAWED] = "The final standings are out. Press 3 to see them.",
    };
    const Wire__Contest *contest = update->contest;
    if (contest && contest->phase != desk->model->contest->phase &&
        contest->phase < G_N_ELEMENTS(sentences))
        desk_alert(desk, TONE_WAITING, "%s", sentences[contest->phase]);
}

static void report_run(Desk *desk, const Wire__Run *run)
{
    const Wire__Run *before = model_run(desk->model, run->id);
    bool had_verdict = before && before->stage == WIRE__STAGE__JUDGED;
    Phrase result = words_for_run(run);
    if (run->stage == WIRE__STAGE__JUDGED && !(had_verdict && before->verdict == run->verdict))
        desk_alert(desk, result.tone, "Run %u on %s%s: %s.", run->id, run->problem,
                   had_verdict ? " was judged again" : "", result.text);
    else if (!before)
        desk_tell(desk, TONE_WAITING, "Run %u on %s is received. Its verdict will appear here.",
                  run->id, run->problem);
}

void news_of_own_runs(Desk *desk, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_runs; i++)
        if (strcmp(update->runs[i]->team, desk->me->login) == 0)
            report_run(desk, update->runs[i]);
}
