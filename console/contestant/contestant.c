#include "console/contestant/contestant.h"

#include "console/contestant/ask.h"
#include "console/contestant/services.h"
#include "console/contestant/submit.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/standings.h"
#include "console/ui/panes/thread.h"
#include "shared/contest/clock.h"

#include <string.h>

static void report_answer(App *app, const Wire__Clarification *thread)
{
    const Wire__Clarification *before = model_clarification(app->model, thread->id);
    if (thread_is_waiting(thread) || (before && strcmp(before->answer, thread->answer) == 0))
        return;
    const char *entry = _("The jury has made an announcement");
    if (*thread->question)
        entry = *thread->team ? _("The jury has answered your question")
                              : _("The jury has answered a question");
    if (*thread->problem)
        app_alert(app, TONE_WAITING, _("%s on %s. Press 4 to read it."), entry, thread->problem);
    else
        app_alert(app, TONE_WAITING, _("%s. Press 4 to read it."), entry);
}

static void report_task(App *app, const Wire__Task *task)
{
    if (task->state == WIRE__TASK_STATE__TAKEN)
        app_tell(app, TONE_GOOD, "%s.", words_for_own_task(task).text);
}

static void report(App *app, const Wire__Update *update)
{
    for (size_t i = 0; !update->is_snapshot && i < update->n_tasks; i++)
        report_task(app, update->tasks[i]);
    news_of_phase(app, update);
    for (size_t i = 0; i < update->n_clarifications; i++)
        report_answer(app, update->clarifications[i]);
    news_of_own_runs(app, update);
}

static void remind(App *app)
{
    static const int marks_min[] = {1, 5, 15, 30};
    const Wire__Contest *contest = app->model->contest;
    int64_t before_ms = app->reminded_left_ms;
    int64_t left_ms = app->reminded_left_ms = contest->duration_ms - app_contest_ms(app);
    bool is_running = contest->phase > PHASE_BEFORE && contest->phase < PHASE_ENDED && left_ms > 0;
    int left_min = (int)((left_ms + MS_PER_MIN - 1) / MS_PER_MIN);
    for (size_t i = 0; is_running && i < G_N_ELEMENTS(marks_min); i++)
        if (left_min == marks_min[i] && before_ms > left_min * MS_PER_MIN)
            app_alert(app, TONE_WAITING,
                      ngettext("%d minute is left. Submit what you have.",
                               "%d minutes are left. Submit what you have.", left_min),
                      left_min);
}

static void open_once(View *view, const ViewKind *kind)
{
    if (view->kind != kind)
        app_open(view->app, kind, 0);
}

static void restore(View *view)
{
    open_once(view, &restore_view);
}

static void list_languages(View *view)
{
    open_once(view, &languages_view);
}

static const Binding keys[] = {
    {'s', N_("Submit"), N_("Submit a solution from the current folder"), .act = submit_open},
    {'t', N_("Try"), N_("Try a solution on the samples or on your own input, for free"),
     .act = submit_open_as_try},
    {'a', N_("Ask"), N_("Ask the jury a question"), .act = ask_open},
    {'b', .help = N_("Back up your work on the jury's machine, unjudged"), .act = backup_open},
    {'r', .help = N_("Bring back your backed-up and submitted files"), .act = restore},
    {'p', .help = N_("Print a file"), .act = printout_open},
    {'c', .help = N_("Call somebody to your seat"), .act = call_open},
    {'i', .help = N_("List the languages, with their versions and flags"), .act = list_languages},
    {0},
};

const Suite contestant_suite = {
    .tabs = {&problems_view, &own_runs_view, &standings_view, &clarifications_view, &more_view},
    .runs_tab = &own_runs_view,
    .keys = keys,
    .vital_key_count = 2,
    .report = report,
    .remind = remind,
};
