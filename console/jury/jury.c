#include "console/jury/jury.h"

#include "console/actions.h"
#include "console/contestant/contestant.h"
#include "console/contestant/submit.h"
#include "console/ui/panes/message.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/standings.h"
#include "console/ui/panes/thread.h"

static void report_questions(Desk *desk, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_clarifications; i++) {
        const Wire__Clarification *thread = update->clarifications[i];
        if (thread_is_waiting(thread) && !model_clarification(desk->model, thread->id))
            desk_alert(desk, TONE_WAITING, "%s has a question%s%s. Press 4 to answer it.",
                       thread->team_name, *thread->problem ? " on " : "", thread->problem);
    }
}

static void report_judge_errors(Desk *desk, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_runs; i++) {
        const Wire__Run *run = update->runs[i];
        const Wire__Run *before = model_run(desk->model, run->id);
        if (run->verdict == VERDICT_JE && !(before && before->verdict == VERDICT_JE))
            desk_alert(desk, TONE_BAD, "Run %u has ended in a judge error. Press 1 to see to it.",
                       run->id);
    }
}

static void report(Desk *desk, const Wire__Update *update)
{
    news_of_phase(desk, update);
    news_of_own_runs(desk, update);
    report_questions(desk, update);
    report_judge_errors(desk, update);
}

static void announce(View *view)
{
    static const MessageKind announcement = {
        .title = "Announce to all teams",
        .noun = "Text",
        .verb = "Announce",
        .advice = "Every team's console rings and shows it at once.",
        .is_for_all = true,
        .news = "The announcement has gone to all teams.",
        .action = action_announce,
    };
    message_open(view, &announcement);
}

static const char *label_for_rejudge(const View *view)
{
    return view->kind == &all_runs_view || view->kind == &run_detail_view ? "Rejudge" : NULL;
}

static const char *label_for_submit(const View *view)
{
    return view->kind == &problems_view || view->kind == &statement_view ? "Submit" : NULL;
}

static const Binding keys[] = {
    {'r', .label_now = label_for_rejudge, .act = all_runs_rejudge,
     .help = "Under Runs: rejudge the marked runs, or else this one"},
    {'s', .label_now = label_for_submit, .act = submit_open,
     .help = "Submit a solution, which does not count"},
    {'a', "Announce", "Make an announcement to all teams", .act = announce},
    {'c', "Clock", "Start the contest, or freeze or thaw the standings", .act = contest_clock_open},
    {0},
};

const Suite jury_suite = {
    .tabs = {&overview_view, &all_runs_view, &standings_view, &inbox_view, &testers_view,
             &problems_view},
    .runs_tab = &all_runs_view,
    .keys = keys,
    .report = report,
};
