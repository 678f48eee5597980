/* The first tab: what to work on next, and whether anything needs attention. */
#include "console/contestant/contestant.h"

#include "console/contestant/progress.h"
#include "console/contestant/sources.h"
#include "console/contestant/spooled_runs.h"
#include "console/ui/frame/frame.h"
#include "console/ui/panes/thread.h"

#define TIME_COLUMNS 6
#define SECTION_ROWS 3 /* A gap, a title and a line. */

static void fill(View *view)
{
    for (size_t i = 0; i < view->model->contest->n_problems; i++)
        list_add(view->list, (ItemId)i + 1);
}

static void add_verdict(Grid *grid, const Model *model, Progress progress)
{
    Figure solved = format_clock_minutes(progress.cell.solve.contest_ms);
    const Wire__Run *latest = progress.latest;
    if (progress.cell.is_solved && progress.cell.rejected == 0)
        grid_add(grid, STYLE_GOOD, _("+ Solved at %s"), solved.text);
    else if (progress.cell.is_solved)
        grid_add(grid, STYLE_GOOD, _("+ Solved at %s, try %u"), solved.text,
                 progress.cell.rejected + 1);
    else if (words_for_run(latest).tone == TONE_BAD && progress.cell.rejected > 1)
        grid_add(grid, STYLE_BAD,
                 ngettext("- %s, %u try", "- %s, %u tries", progress.cell.rejected),
                 _(verdict_words(latest->verdict)), progress.cell.rejected);
    else
        grid_add_phrase(grid, words_for_result(model, latest));
}

static void add_score(Grid *grid, const Model *model, const Wire__ProblemSummary *problem,
                      Progress progress)
{
    Phrase score = words_for_score(model, problem, progress.cell.score);
    Tone tone = progress.cell.is_solved                               ? TONE_GOOD
                : score.tone == TONE_GOOD && problem->full_score == 0 ? TONE_PARTLY
                                                                      : score.tone;
    if (progress.cell.pending)
        grid_add(grid, STYLE_WAITING, _("? %s so far"), score.text);
    else
        grid_add(grid, (Style)tone, ngettext("%c %s, %u run", "%c %s, %u runs", progress.used),
                 tone_sign(tone), score.text, progress.used);
}

static void add_status(Grid *grid, const App *app, const Wire__ProblemSummary *problem)
{
    Progress progress = progress_on(app, problem);
    bool has_kept_run = app->model->contest->scoring == SCORING_OLYMPIAD && progress.cell.pending;
    if (problem->is_withdrawn)
        grid_add(grid, STYLE_ODD, _("! Withdrawn from scoring"));
    else if (spooled_run_on(app, problem->label))
        grid_add_phrase(grid, spooled_run_state(spooled_run_on(app, problem->label)));
    else if (!progress.latest)
        grid_skip(grid);
    else if (progress.cell.has_score && model_counts_points(app->model, problem))
        add_score(grid, app->model, problem, progress);
    else if (has_kept_run && words_for_run(progress.latest).tone != TONE_WAITING)
        grid_add(grid, STYLE_WAITING, _("? An earlier run counts"));
    else
        add_verdict(grid, app->model, progress);
}

static unsigned count_solvers(const Model *model, size_t problem)
{
    unsigned count = 0;
    for (guint i = 0; i < model->standings->len; i++) {
        const Wire__Row *row = g_array_index(model->standings, Placing, i).item;
        count += problem < row->n_cells && row->cells[problem]->is_solved;
    }
    return count;
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const View *view = context;
    const Wire__ProblemSummary *problem = view->model->contest->problems[id - 1];
    Wire__Limits limits = model_limits(problem);
    grid_add(grid, STYLE_STRONG, "%s", problem->label);
    grid_add(grid, STYLE_PLAIN, "%s", problem->name);
    grid_add(grid, STYLE_PLAIN, "%s", format_limit(limits.time_ms).text);
    grid_add(grid, STYLE_PLAIN, "%s", format_size(limits.memory_kib * KIB).text);
    add_status(grid, view->app, problem);
    grid_add(grid, STYLE_PLAIN, "%u", count_solvers(view->model, id - 1));
}

static void draw_team(const App *app, Area *body)
{
    const Placing *placing = model_placing(app->model, app->me->login);
    if (!placing || body->height < SECTION_ROWS)
        return;
    const Wire__Row *row = placing->item;
    area_take_top(body, 1);
    area_rule(body, STYLE_PLAIN, _("Your team"));
    Area line = area_inset(area_take_top(body, 1), 2);
    if (placing->rank)
        area_put(&line, STYLE_STRONG, _("Rank %u of %u"), placing->rank,
                 app->model->standings->len);
    else
        area_put(&line, STYLE_STRONG, row->is_disqualified ? _("Disqualified") : _("Unranked"));
    Totals totals = words_for_row(app->model, row);
    for (size_t i = 0; i < totals.count; i++)
        area_put(&line, STYLE_PLAIN, " · %s %s", totals.at[i].value.text, totals.at[i].unit);
    if (model_has_results(app->model) && *words_for_awards(placing).text)
        area_put(&line, STYLE_GOOD | STYLE_STRONG, " · %s", words_for_awards(placing).text);
    else if (placing->group_rank)
        area_put(&line, STYLE_PLAIN, _(" · rank %u in %s"), placing->group_rank, row->group);
    if (app->model->contest->are_rows_frozen)
        area_put(&line, STYLE_WAITING, _(" · as of the freeze"));
}

static void write_run(Page *page, const Model *model, const Wire__Run *run)
{
    Phrase result = words_for_result(model, run);
    page_label(page, STYLE_FAINT, format_clock_minutes(run->contest_ms).text, TIME_COLUMNS);
    page_write(page, STYLE_PLAIN, _("Run %u on %s: "), run->id, run->problem);
    page_write_cut(page, (Style)result.tone, "%s", result.text);
}

static void write_answer(Page *page, const App *app, const Wire__Clarification *thread)
{
    page_label(page, STYLE_FAINT, format_clock_minutes(MAX(thread->answered_contest_ms, 0)).text,
               TIME_COLUMNS);
    if (thread_is_unread(app, thread))
        page_write(page, STYLE_WAITING | STYLE_STRONG, _("(new) "));
    page_write_cut(page, STYLE_PLAIN, _("Jury%s%s: %s"), *thread->problem ? _(", on ") : "",
                   thread->problem, words_for_answer(thread));
}

/* Merges the team's runs with the jury's answers, the latest first. */
static void write_latest(Page *page, const View *view, int most_rows)
{
    g_autoptr(GPtrArray) threads = threads_for_view(view);
    guint runs_left = view->model->runs->len;
    for (guint next = 0; page_height(page) < most_rows;) {
        const Wire__Run *run = runs_left ? view->model->runs->pdata[runs_left - 1] : NULL;
        const Wire__Clarification *thread = next < threads->len ? threads->pdata[next] : NULL;
        if (run && (!thread || run->contest_ms > thread_latest_contest_ms(thread))) {
            write_run(page, view->model, run);
            runs_left--;
        } else if (thread) {
            if (!thread_is_waiting(thread))
                write_answer(page, view->app, thread);
            next++;
        } else {
            break;
        }
    }
}

static void draw_latest(const View *view, Area body)
{
    g_autoptr(Page) page = page_new(area_inset(body, 2).width);
    write_latest(page, view, body.height - (SECTION_ROWS - 1));
    if (page_height(page) == 0)
        return;
    area_take_top(&body, 1);
    area_rule(&body, STYLE_PLAIN, _("Latest"));
    page_draw(page, 0, area_inset(body, 2));
}

static void draw_wait(const App *app, Area area)
{
    const Wire__Welcome *me = app->me;
    g_autofree char *wait = frame_describe_wait(app);
    g_autofree char *folder = folder_for_display(".");
    g_autofree char *advice = g_strdup_printf(
        _("Write your solutions in any editor, in another window. Save them as A.cpp, B.py and so "
          "on in the folder %s"),
        folder);
    view_draw_message(area, _("Welcome, %s%s%s%s%s.\n\n%s Problems will appear here.\n\n%s"),
                      me->name, *me->room ? _(", room ") : "", me->room,
                      *me->seat ? _(", seat ") : "", me->seat, wait,
                      app_is_jury(app) ? "" : advice);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {.title = ""},
        {N_("Problem"), 16, .most_width = 36},
        {N_("Time"), .alignment = ALIGN_RIGHT},
        {N_("Memory"), .alignment = ALIGN_RIGHT, .is_optional = true},
        {N_("Your status"), 24, .most_width = 30},
        {N_("Solved by"), .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    if (list_length(view->list) == 0) {
        draw_wait(view->app, area_take_top(&body, 3 * SECTION_ROWS));
    } else {
        list_draw(view->list, area_take_top(&body, list_length(view->list) + 1), columns, add_row,
                  view);
        draw_team(view->app, &body);
    }
    if (!app_is_jury(view->app))
        draw_latest(view, body);
}

static void read_statement(View *view)
{
    view_open_selected(view, &statement_view, N_("problem"));
}

static const char *selected_problem(const View *view)
{
    const Wire__ProblemSummary *problem =
        model_problem_at(view->model, (int)view->list->selected - 1);
    return problem ? problem->label : NULL;
}

static const Binding keys[] = {
    {PRESS_ENTER, N_("Read"), N_("Read the statement"), .act = read_statement},
    {0},
};

const ViewKind problems_view = {
    .title = N_("Problems"),
    .keys = keys,
    .fill = fill,
    .draw = draw,
    .problem = selected_problem,
};
