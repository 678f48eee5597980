/* The record of rejudges, the latest first. */
#include "console/jury/jury.h"

static void fill(View *view)
{
    for (guint i = view->model->rejudges->len; i-- > 0;)
        list_add(view->list, ((const Wire__Rejudge *)view->model->rejudges->pdata[i])->id);
}

static void add_row(const void *model, ItemId id, Grid *grid)
{
    const Wire__Rejudge *rejudge = model_rejudge(model, id);
    grid_add(grid, STYLE_PLAIN, "%u", id);
    grid_add(grid, rejudge_awaits_decision(rejudge) ? STYLE_WAITING : STYLE_PLAIN, "%s",
             rejudge_state_name(rejudge->state));
    grid_add(grid, STYLE_PLAIN, "%u", rejudge->run_count);
    grid_add(grid, STYLE_PLAIN, "%s", rejudge->author);
    grid_add(grid, STYLE_PLAIN, "%s", rejudge->filter);
    grid_add(grid, STYLE_PLAIN, "%s", rejudge->reason);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"", .alignment = ALIGN_RIGHT},
        {.title = "State"},
        {"Runs", .alignment = ALIGN_RIGHT},
        {"By", 6, .most_width = 10},
        {"Filter", 10, .most_width = 40},
        {"Reason", 12, .most_width = 80},
        {0},
    };
    area_rule(&body, STYLE_PLAIN, "Rejudges");
    if (list_length(view->list) == 0)
        view_draw_message(body, "No rejudges yet. Press r on a run or a problem.");
    else
        list_draw(view->list, body, columns, add_row, view->model);
}

static const char *label_for_enter(const View *view)
{
    const Wire__Rejudge *rejudge = model_rejudge(view->model, view->list->selected);
    if (rejudge && rejudge_awaits_decision(rejudge))
        return "Preview";
    return rejudge && rejudge->state == WIRE__REJUDGE_STATE__APPLIED ? "Undo" : NULL;
}

static void take_up(View *view)
{
    if (list_select(view->list, view->list->selected))
        rejudge_take_up(view->app, view->list->selected);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .act = take_up,
     .help = "Decide an open rejudge, or see what undoing an applied one would do"},
    {0},
};

const ViewKind rejudges_view = {.title = "Rejudges", .keys = keys, .fill = fill, .draw = draw};
