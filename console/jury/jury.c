#include "console/jury/jury.h"

#include "console/contestant/contestant.h"
#include "console/contestant/submit.h"
#include "console/jury/rulings.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/standings.h"
#include "console/ui/panes/thread.h"

char *field_trimmed(Arena *arena, const Field *field)
{
    return g_strstrip(arena_text(arena, field_text(field)));
}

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

static const char *label_for_rejudge(const View *view)
{
    return view->kind == &all_runs_view || view->kind == &run_detail_view ? "Rejudge" : NULL;
}

static const char *label_for_submit(const View *view)
{
    return view->kind == &problems_view || view->kind == &statement_view ? "Submit" : NULL;
}

static const char *label_for_explain(const View *view)
{
    return view->kind == &standings_view ? "Explain" : NULL;
}

static void explain(View *view)
{
    if (label_for_explain(view))
        view_open_selected(view, &explanation_view, "team");
    else
        desk_tell(view->desk, TONE_PLAIN, "Choose a team under Standings first.");
}

static const char *label_for_rulings(const View *view)
{
    return view->kind == &overview_view || view->kind == &ruling_menu_view ? "Rulings" : NULL;
}

static void list_rulings(View *view)
{
    if (view->kind != &rulings_view)
        desk_open(view->desk, &rulings_view, 0);
}

static const char *label_for_reload(const View *view)
{
    return view->kind == &problems_view ? "Reload" : NULL;
}

static const Binding keys[] = {
    {'r', .label_now = label_for_rejudge, .act = all_runs_rejudge,
     .help = "Under Runs: rejudge the marked runs, or else this one"},
    {'o', .label_now = ruling_menu_label, .act = ruling_menu_open_for_selection,
     .help = "Rule on the run, the team or the problem in view"},
    {'e', .label_now = label_for_explain, .act = explain,
     .help = "Under Standings: explain the team's cells"},
    {'u', .label_now = label_for_rulings, .act = list_rulings,
     .help = "List the rulings, and undo one"},
    {'s', .label_now = label_for_submit, .act = submit_open,
     .help = "Submit a solution, which does not count"},
    {'R', .label_now = label_for_reload, .act = reload_open,
     .help = "Read the contest's folder again, after asking"},
    {'c', "Clock", "Change the clock or the phase", .act = ruling_menu_open_for_clock},
    {'a', "Announce", "Make an announcement to all teams, a room or one team",
     .act = announce_open},
    {0},
};

const Suite jury_suite = {
    .tabs = {&overview_view, &all_runs_view, &standings_view, &inbox_view, &testers_view,
             &problems_view},
    .runs_tab = &all_runs_view,
    .keys = keys,
    .report = report,
};
