/* The team's runs, the newest first. */
#include "console/contestant/contestant.h"

#include "console/contestant/spooled_runs.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/run_pane.h"

static void fill(View *view)
{
    spooled_runs_list(view);
    for (guint i = view->model->runs->len; i-- > 0;) {
        const Wire__Run *run = view->model->runs->pdata[i];
        const Wire__ProblemSummary *problem = model_problem(view->model, run->problem);
        Phrase result = words_for_result(view->model, run);
        const char *const texts[] = {problem ? problem->name : "", run->file_name, result.text};
        /* A label is one letter, which as a word would be found everywhere. */
        const Wire__ProblemSummary *wanted = model_problem(view->model, field_text(view->filter));
        if (wanted ? wanted == problem : view_filter_finds(view, texts, G_N_ELEMENTS(texts)))
            list_add(view->list, run->id);
    }
}

static void add_spooled_run(const Model *model, const SpooledRun *spooled, Grid *grid)
{
    grid_add(grid, STYLE_FAINT, "-");
    grid_skip(grid);
    run_add_problem(grid, model, spooled->request->submit->problem);
    grid_add(grid, STYLE_PLAIN, "%s",
             model_language_name(model, spooled->request->submit->language));
    grid_add_phrase(grid, spooled_run_state(spooled));
    grid_skip(grid);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Model *model = ((const App *)context)->model;
    if (spooled_run_of_item(context, id)) {
        add_spooled_run(model, spooled_run_of_item(context, id), grid);
        return;
    }
    const Wire__Run *run = model_run(model, id);
    grid_add(grid, STYLE_PLAIN, "%u", run->id);
    grid_add(grid, STYLE_PLAIN, "%s", format_clock_minutes(run->contest_ms).text);
    run_add_problem(grid, model, run->problem);
    grid_add(grid, STYLE_PLAIN, "%s", model_language_name(model, run->language));
    grid_add_phrase(grid, words_for_result(model, run));
    run_add_time(grid, run);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {N_("Run"), .alignment = ALIGN_RIGHT},
        {N_("At"), .alignment = ALIGN_RIGHT},
        {N_("Problem"), 12, .most_width = 32},
        {N_("Language"), .is_optional = true},
        {.title = N_("Result"), .width = 26},
        {N_("Time"), 6, .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    view_draw_filter(view, &body);
    if (view->model->runs->len == 0 && list_length(view->list) == 0) {
        view_draw_message(body, _("No runs yet. Press s to submit a solution."));
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, view->model->runs->len, N_("run"));
    } else {
        if (spooled_run_selected(view))
            spooled_run_pane_draw(spooled_run_selected(view), view_take_pane(&body));
        else
            run_pane_draw(view, view->state, view_take_pane(&body));
        list_draw(view->list, body, columns, add_row, view->app);
    }
}

static void open_run(View *view)
{
    if (spooled_run_selected(view))
        spooled_run_send_again(view);
    else
        view_open_selected(view, &run_detail_view, N_("run"));
}

static const char *label_for_enter(const View *view)
{
    if (!spooled_run_selected(view))
        return _("Open");
    return spooled_run_selected(view)->refusal ? _("Send again") : NULL;
}

static const char *selected_problem(const View *view)
{
    const SpooledRun *spooled = spooled_run_selected(view);
    return spooled ? spooled->request->submit->problem : run_selected_problem(view);
}

static void close_runs(View *view)
{
    query_clear(view->state);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter,
     .help = N_("See the source, the compiler's message and the tests"), .act = open_run},
    {'x', .label_now = spooled_run_label_for_cancel,
     .help = N_("Cancel a run that is not received yet"), .act = spooled_run_ask_to_cancel},
    {'/', N_("Filter"), N_("Show only the runs on one problem, or with these words"),
     .act = view_edit_filter},
    {0},
};

const ViewKind own_runs_view = {
    .title = N_("Runs"),
    .keys = keys,
    .state_bytes = sizeof(Query),
    .close = close_runs,
    .fill = fill,
    .draw = draw,
    .problem = selected_problem,
};
