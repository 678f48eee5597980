#include "console/jury/jury.h"

#include "console/contestant/contestant.h"
#include "console/contestant/submit.h"
#include "console/jury/rulings.h"
#include "console/ui/frame/form.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/standings.h"
#include "console/ui/panes/thread.h"

char *field_trimmed(Arena *arena, const Field *field)
{
    return g_strstrip(arena_text(arena, field_text(field)));
}

bool jury_prove(View *dialog, Arena *arena, Wire__Request *request, const Field *password)
{
    const App *app = dialog->app;
    if (field_is_blank(password)) {
        form_complain(dialog->form, "Type your password again, to show that it is you.");
        return false;
    }
    action_prove(arena, request, app->me->login, field_trimmed(arena, password), &app->broker_key);
    return true;
}

static void report_questions(App *app, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_clarifications; i++) {
        const Wire__Clarification *thread = update->clarifications[i];
        if (thread_is_waiting(thread) && !model_clarification(app->model, thread->id))
            app_alert(app, TONE_WAITING, "%s has a question%s%s. Press 4 to answer it.",
                      thread->team_name, *thread->problem ? " on " : "", thread->problem);
    }
}

static void report_judge_errors(App *app, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_runs; i++) {
        const Wire__Run *run = update->runs[i];
        const Wire__Run *before = model_run(app->model, run->id);
        if (run->verdict == VERDICT_JE && !(before && before->verdict == VERDICT_JE))
            app_alert(app, TONE_BAD, "Run %u has ended in a judge error. Press 1 to see to it.",
                      run->id);
    }
}

static bool has_alert(const Wire__Health *health, const Wire__Alert *alert)
{
    for (size_t i = 0; health && i < health->n_alerts; i++)
        if (g_str_equal(health->alerts[i]->key, alert->key) &&
            health->alerts[i]->is_over == alert->is_over)
            return true;
    return false;
}

static void report_alerts(App *app, const Wire__Update *update)
{
    for (size_t i = 0; update->health && i < update->health->n_alerts; i++)
        if (!has_alert(app->model->health, update->health->alerts[i]))
            app_alert(app, TONE_WAITING, "Press 1: %s", update->health->alerts[i]->text);
}

static void report_reviews(App *app, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_runs; i++) {
        const Wire__Run *run = update->runs[i];
        const Wire__Run *before = model_run(app->model, run->id);
        if (run->stage == WIRE__STAGE__IN_REVIEW && !(before && before->stage == run->stage))
            app_alert(app, TONE_WAITING, "Run %u waits for a judge. Press 1 to take it.", run->id);
    }
}

static void report(App *app, const Wire__Update *update)
{
    news_of_phase(app, update);
    news_of_own_runs(app, update);
    floor_report(app, update);
    report_reviews(app, update);
    report_questions(app, update);
    report_judge_errors(app, update);
    report_alerts(app, update);
}

static const char *label_for_review(const View *view)
{
    const Wire__Run *run = jury_run_in(view);
    return run && run->stage == WIRE__STAGE__IN_REVIEW ? "Verdict" : NULL;
}

static const char *label_for_rejudge(const View *view)
{
    return jury_run_in(view) || view->kind == &jury_problems_view ? "Rejudge" : NULL;
}

static void rejudge(View *view)
{
    if (view->kind == &jury_problems_view)
        jury_problems_rejudge(view);
    else
        all_runs_rejudge(view);
}

static const char *label_for_rerun(const View *view)
{
    return view->kind == &run_detail_view || view->kind == &spread_view ? "Again" : NULL;
}

static const char *label_for_save(const View *view)
{
    return view->kind == &run_detail_view ? "Save" : NULL;
}

static const char *label_for_submit(const View *view)
{
    return view->kind == &statement_view ? "Submit" : NULL;
}

static const char *label_for_proxy(const View *view)
{
    return view->kind == &teams_view ? "Submit" : NULL;
}

static const char *label_for_public(const View *view)
{
    return view->kind == &standings_view      ? "Public"
           : view->kind == &public_board_view ? "True"
                                              : NULL;
}

static void toggle_public(View *view)
{
    App *app = view->app;
    if (view->kind == &public_board_view) {
        app_close(view);
        return;
    }
    if (view->kind != &standings_view)
        app_visit(app, &standings_view, 0);
    app_open(app, &public_board_view, 0);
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
        app_tell(view->app, TONE_PLAIN, "Choose a team under Standings first.");
}

static const char *label_for_rulings(const View *view)
{
    bool is_near =
        view->kind == &overview_view || view->kind == &ruling_menu_view || view->kind == &log_view;
    return is_near ? "Rulings" : NULL;
}

static void list_rulings(View *view)
{
    if (view->kind != &rulings_view)
        app_open(view->app, &rulings_view, 0);
}

static const char *label_for_rejudges(const View *view)
{
    return view->kind == &log_view || view->kind == &rulings_view ? "Rejudges" : NULL;
}

static void list_rejudges(View *view)
{
    if (view->kind != &rejudges_view)
        app_open(view->app, &rejudges_view, 0);
}

static const char *label_for_reload(const View *view)
{
    return view->kind == &jury_problems_view ? "Reload" : NULL;
}

static const Binding keys[] = {
    {'V', .label_now = label_for_review, .act = review_open,
     .help = "Under human judging: confirm or change the run's verdict"},
    {'r', .label_now = label_for_rejudge, .act = rejudge,
     .help = "Rejudge the marked runs, or else the run or the problem in view"},
    {'R', .label_now = label_for_reload, .act = reload_open,
     .help = "Read the contest's folder again, after asking"},
    {'o', .label_now = ruling_menu_label, .act = ruling_menu_open_for_selection,
     .help = "Rule on the run, the team, the tester or the problem in view"},
    {'A', .label_now = label_for_rerun, .act = rerun_open,
     .help = "Run the run again several times, unscored"},
    {'w', .label_now = label_for_save, .act = save_open,
     .help = "In a run: save its parts; nothing is overwritten"},
    {'n', .act = run_detail_next_difference,
     .help = "In a run: go to the next difference, and then to the next failed test"},
    {'p', .label_now = label_for_public, .act = toggle_public,
     .help = "Show the public standings; again, the true ones"},
    {'e', .label_now = label_for_explain, .act = explain,
     .help = "Under Standings: explain the team's cells"},
    {'u', .label_now = label_for_rulings, .act = list_rulings,
     .help = "List the rulings, and undo one"},
    {'U', .label_now = label_for_rejudges, .act = list_rejudges,
     .help = "List the rejudges, and decide or undo one"},
    {'s', .label_now = label_for_submit, .act = submit_open,
     .help = "Submit a solution, which does not count"},
    {'S', .label_now = label_for_proxy, .act = proxy_open,
     .help = "Submit a file for a team, at a stated time"},
    {'c', "Clock", "Change the clock or the phase", .act = ruling_menu_open_for_clock},
    {'a', "Announce", "Make an announcement to all teams, a room or one team",
     .act = announce_open},
    {0},
};

const Suite jury_suite = {
    .tabs = {&overview_view, &all_runs_view, &standings_view, &inbox_view, &testers_view,
             &jury_problems_view, &teams_view, &floor_view, &log_view},
    .runs_tab = &all_runs_view,
    .keys = keys,
    .report = report,
};
