/* The rulings that are possible now, on the clock or on what was in view. An item is a kind,
 * plus 1. */
#include "console/jury/rulings.h"

#include "console/contestant/contestant.h"
#include "console/jury/jury.h"
#include "console/ui/panes/standings.h"
#include "shared/contest/clock.h"

#define PANE_ROWS 4

Subject ruling_subject_in(const View *view)
{
    ItemId item = view->kind->fill ? view->list->selected : view->item;
    const Wire__Run *run = jury_run_in(view);
    if (run)
        return (Subject){
            .run = run->id,
            .team = run->counting == WIRE__COUNTING__BY_JURY ? 0 : g_quark_from_string(run->team)};
    if (view->kind == &standings_view || view->kind == &explanation_view)
        return (Subject){.team = item};
    if (view->kind == &teams_view && item)
        return (Subject){.team = model_placing(view->model, g_quark_to_string(item)) ? item : 0,
                         .account = item};
    if (view->kind == &testers_view)
        return (Subject){.account = item};
    if (view->kind == &jury_problems_view || view->kind == &statement_view)
        return (Subject){.problem = g_quark_from_string(view_problem(view))};
    return (Subject){0};
}

static bool is_about_clock(Subject subject)
{
    return !subject.run && !subject.team && !subject.account && !subject.problem;
}

static bool fits_account(const App *app, GQuark login, RulingKind kind)
{
    const Wire__Account *account =
        g_hash_table_lookup(app->model->accounts, g_quark_to_string(login));
    if (!account)
        return false;
    if (kind == RULING_DRAIN || kind == RULING_UNDRAIN)
        return account->role == ROLE_TESTER && account->is_drained == (kind == RULING_UNDRAIN);
    if (kind == RULING_UNBIND || kind == RULING_BIND)
        return account->role == ROLE_TEAM;
    return app->me->role == ROLE_ADMIN && account->is_disabled == (kind == RULING_ENABLE);
}

static bool fits_problem(const Model *model, GQuark label, RulingKind kind)
{
    const Wire__ProblemSummary *problem = model_problem(model, g_quark_to_string(label));
    return problem && kind != (problem->is_held ? RULING_HOLD_JUDGING : RULING_RESUME_JUDGING);
}

static bool fits(const App *app, Subject subject, RulingKind kind)
{
    if (kind == (app->model->contest->scoring == SCORING_ICPC ? RULING_POINTS : RULING_PENALTY))
        return false;
    const bool fits_subject[] = {
        [ABOUT_CLOCK] = is_about_clock(subject),
        [ABOUT_INTERVAL] = is_about_clock(subject),
        [ABOUT_TEAM_OR_ROOM] = is_about_clock(subject) || (subject.team && !subject.run),
        [ABOUT_RUN] = subject.run != 0,
        [ABOUT_TEAM] = subject.team != 0,
        [ABOUT_PROBLEM] = subject.problem && fits_problem(app->model, subject.problem, kind),
        [ABOUT_RULING] = false,
        [ABOUT_ACCOUNT] = subject.account && fits_account(app, subject.account, kind),
    };
    return fits_subject[ruling_forms[kind].subject];
}

/* Asks the broker's own rules, of a clock like its own that started at 0 and never stopped. */
static bool is_allowed(const App *app, RulingKind kind)
{
    const Wire__Contest *contest = app->model->contest;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(Clock) clock =
        clock_new(&(Settings){.duration_ms = contest->duration_ms}, none, none);
    clock->start_unix_ms = contest->has_start ? 0 : CLOCK_NEVER;
    clock->freeze_contest_ms = contest->has_freeze ? contest->freeze_contest_ms : CLOCK_NEVER;
    clock->analysis_unix_ms = contest->phase == PHASE_ANALYSIS ? 0 : CLOCK_NEVER;
    clock->is_paused = contest->is_paused;
    clock->is_thawed = contest->is_thawed;
    clock->is_finalized = contest->is_finalized;
    int64_t now_ms = contest->now_contest_ms;
    Ruling ruling = {.kind = kind,
                     .at_unix_ms = now_ms,
                     .amount = 1,
                     .from_unix_ms = now_ms - 1,
                     .to_unix_ms = now_ms};
    return clock_allows(clock, &ruling, NULL);
}

static void fill(View *view)
{
    for (RulingKind kind = 0; kind < RULING_KIND_COUNT; kind++)
        if (fits(view->app, *(const Subject *)view->state, kind) && is_allowed(view->app, kind))
            list_add(view->list, kind + 1);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    grid_add(grid, STYLE_PLAIN, "%s", ruling_wordings[id - 1].title);
}

static void draw_title(const View *view, Area *body)
{
    const Subject *subject = view->state;
    const Placing *team =
        subject->team ? model_placing(view->model, g_quark_to_string(subject->team)) : NULL;
    if (subject->run)
        area_rule(body, STYLE_PLAIN, "Rule on run %u%s%s", subject->run, team ? " of " : "",
                  team ? team->name : "");
    else if (subject->team)
        area_rule(body, STYLE_PLAIN, "Rule on %s",
                  team ? team->name : g_quark_to_string(subject->team));
    else if (subject->account)
        area_rule(body, STYLE_PLAIN, "Rule on %s", g_quark_to_string(subject->account));
    else if (subject->problem)
        area_rule(body, STYLE_PLAIN, "Rule on problem %s", g_quark_to_string(subject->problem));
    else
        area_rule(body, STYLE_PLAIN, "Contest clock");
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {{.title = ""}, {0}};
    draw_title(view, &body);
    view_note(view, "u lists the rulings made so far, and undoes one.");
    if (!view->list->selected) {
        view_draw_message(body, view->model->contest->is_finalized
                                    ? "The results are final. To change them, undo that first."
                                    : "There is nothing to change now.");
        return;
    }
    list_draw(view->list,
              area_take_top(&body, MIN(list_length(view->list) + 1, body.height - PANE_ROWS)),
              columns, add_row, NULL);
    area_plain_rule(&body);
    view_draw_message(body, "%s", ruling_wordings[view->list->selected - 1].consequence);
}

static void choose(View *view)
{
    App *app = view->app;
    Subject subject = *(const Subject *)view->state;
    ItemId chosen = view->list->selected;
    app_close(view);
    if (chosen)
        ruling_open(app, chosen - 1, subject);
}

static const Binding keys[] = {
    {PRESS_ENTER, "Choose", "See what the ruling would do, before making it", .act = choose},
    {0},
};

const ViewKind ruling_menu_view = {
    .title = "Choosing a ruling",
    .keys = keys,
    .state_bytes = sizeof(Subject),
    .fill = fill,
    .draw = draw,
};

static void open_menu(View *view, Subject subject)
{
    App *app = view->app;
    if (view->kind == &ruling_menu_view)
        app_close(view);
    *(Subject *)app_open(app, &ruling_menu_view, 0)->state = subject;
}

void ruling_menu_open_for_clock(View *view)
{
    open_menu(view, (Subject){0});
}

const char *ruling_menu_label(const View *view)
{
    return is_about_clock(ruling_subject_in(view)) ? NULL : "Rule";
}

void ruling_menu_open_for_selection(View *view)
{
    Subject subject = ruling_subject_in(view);
    list_select(view->list, view->list->selected);
    if (is_about_clock(subject))
        app_tell(view->app, TONE_PLAIN,
                 "Choose a run, a team, a tester or a problem to rule on first.");
    else
        open_menu(view, subject);
}
