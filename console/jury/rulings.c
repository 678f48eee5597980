/* The record of rulings, the latest first. */
#include "console/jury/rulings.h"

#include "console/jury/jury.h"

const Wire__Ruling *rulings_find_in(const Model *model, uint32_t id)
{
    return id >= 1 && id <= model->rulings->len ? model->rulings->pdata[id - 1] : NULL;
}

static void fill(View *view)
{
    for (ItemId id = view->model->rulings->len; id > 0; id--)
        list_add(view->list, id);
}

static void add_row(const void *model, ItemId id, Grid *grid)
{
    const Wire__Ruling *ruling = rulings_find_in(model, id);
    Style style = ruling->is_undone ? STYLE_FAINT : STYLE_PLAIN;
    grid_add(grid, style, "%u", ruling->id);
    grid_add(grid, style, "%s", format_clock_minutes(MAX(ruling->contest_ms, 0)).text);
    grid_add(grid, style, "%s", ruling->author);
    grid_add(grid, style, "%s%s", ruling->is_undone ? "(undone) " : "", ruling->effect);
}

static void draw_pane(const Wire__Ruling *ruling, Area area)
{
    area_rule(&area, STYLE_PLAIN, "Ruling %u", ruling->id);
    log_draw_action(area, ruling->effect, ruling->reason);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"Ruling", .alignment = ALIGN_RIGHT},
        {"At", .alignment = ALIGN_RIGHT},
        {"By", 6, .most_width = 10},
        {"Effect", 30, .most_width = 100},
        {0},
    };
    const Wire__Ruling *ruling = rulings_find_in(view->model, view->list->selected);
    area_rule(&body, STYLE_PLAIN, "Rulings");
    if (!ruling) {
        view_draw_message(
            body, "No rulings yet. Press c for the clock, or o on a run, a team or a problem.");
        return;
    }
    draw_pane(ruling, view_take_pane(&body));
    list_draw(view->list, body, columns, add_row, view->model);
}

static bool can_be_undone(const Wire__Ruling *ruling)
{
    return ruling && !ruling->is_undone && ruling->kind < RULING_KIND_COUNT &&
           ruling_forms[ruling->kind].can_be_undone;
}

static const char *label_for_undo(const View *view)
{
    return can_be_undone(rulings_find_in(view->model, view->list->selected)) ? "Undo" : NULL;
}

static void undo(View *view)
{
    const Wire__Ruling *ruling = rulings_find_in(view->model, view->list->selected);
    if (can_be_undone(ruling))
        ruling_open(view->app, RULING_UNDO, (Subject){.ruling = ruling->id});
    else if (ruling)
        app_tell(view->app, TONE_PLAIN, "Ruling %u %s undone.", ruling->id,
                 ruling->is_undone ? "has already been" : "cannot be");
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_undo, .help = "Undo the ruling, after asking",
     .act = undo},
    {0},
};

const ViewKind rulings_view = {.title = "Rulings", .keys = keys, .fill = fill, .draw = draw};
