#include "console/ui/panes/news.h"

#include "shared/contest/clock.h"

#include <string.h>

static const char *describe_phase(const Wire__Contest *before, const Wire__Contest *now)
{
    static const char *const sentences[] = {
        [PHASE_BEFORE] = N_("The contest has not started."),
        [PHASE_RUNNING] = N_("The contest has started."),
        [PHASE_FROZEN] = N_("The public standings are now frozen."),
        [PHASE_ENDED] = N_("The contest is over."),
        [PHASE_THAWED] = N_("The standings are thawed."),
        [PHASE_FINALIZED] = N_("The results are final."),
        [PHASE_ANALYSIS] =
            N_("The analysis has begun: the tests are open, and new runs are practice."),
    };
    if (now->phase < before->phase && now->phase != PHASE_BEFORE)
        return now->phase >= PHASE_ENDED      ? _("The results are no longer final.")
               : before->phase >= PHASE_ENDED ? _("The contest goes on: there is more time.")
                                              : _("The public standings are no longer frozen.");
    return now->phase < G_N_ELEMENTS(sentences) ? _(sentences[now->phase]) : "";
}

void news_of_phase(App *app, const Wire__Update *update)
{
    const Wire__Contest *before = app->model->contest;
    const Wire__Contest *now = update->contest ? update->contest : before;
    int64_t added_ms = now->duration_ms - before->duration_ms;
    if (now->phase != before->phase)
        app_alert(app, TONE_WAITING, "%s", describe_phase(before, now));
    else if (now->is_paused != before->is_paused)
        app_alert(app, TONE_WAITING,
                  now->is_paused ? _("The clock is paused.") : _("The clock goes on."));
    else if (added_ms != 0)
        app_alert(app, TONE_WAITING,
                  added_ms > 0 ? _("The end is now %s later.") : _("The end is now %s sooner."),
                  format_clock(ABS(added_ms)).text);
    else if (now->is_thawed && !before->is_thawed)
        app_alert(app, TONE_WAITING, _("The standings are thawed."));
}

static const char *describe_change(const Wire__Run *before, const Wire__Run *run)
{
    bool is_ruled =
        before->is_overridden != run->is_overridden || before->counting != run->counting;
    return is_ruled ? _(" has changed") : _(" was judged again");
}

static void report_run(App *app, const Wire__Run *run)
{
    const Wire__Run *before = model_run(app->model, run->id);
    bool had_verdict = before && before->stage == WIRE__STAGE__JUDGED;
    Phrase result = words_for_result(app->model, run);
    bool is_same = had_verdict && before->verdict == run->verdict &&
                   strcmp(words_for_result(app->model, before).text, result.text) == 0;
    if (run->stage == WIRE__STAGE__JUDGED && !is_same)
        app_alert(app, result.tone, _("Run %u on %s%s: %s."), run->id, run->problem,
                  had_verdict ? describe_change(before, run) : "", result.text);
    else if (!before)
        app_tell(app, TONE_WAITING, _("Run %u on %s is received. Its verdict will appear here."),
                 run->id, run->problem);
}

void news_of_own_runs(App *app, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_runs; i++)
        if (strcmp(update->runs[i]->team, app->me->login) == 0)
            report_run(app, update->runs[i]);
}
