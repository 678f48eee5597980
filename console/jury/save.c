/* The parts of a run, to save. The view's item is the run, and a list's item a part, from 1. */
#include "console/jury/jury.h"

#include "console/contestant/transfer.h"
#include "console/jury/run_parts.h"
#include "console/ui/panes/run_pane.h"
#include "console/ui/panes/source_diff.h"

typedef struct {
    Query own;
    Query previous;
    GPtrArray *parts; /* NULL until the runs have come. */
    char *folder;
    Transfer transfer;
} Saving;

static void gather(View *view)
{
    Saving *saving = view->state;
    const Wire__Run *run = model_run(view->model, view->item);
    if (!run || saving->parts)
        return;
    const Wire__Run *previous = source_diff_previous(view->model, run);
    const Wire__RunDetail *own = run_follow(&saving->own, view, run);
    const Wire__RunDetail *before = previous ? run_follow(&saving->previous, view, previous) : NULL;
    if (!own || (previous && !before))
        return;
    saving->parts = run_parts_new(own, before);
    view_expire_list(view);
    view_refresh_list(view);
}

static void fill(View *view)
{
    const GPtrArray *parts = ((const Saving *)view->state)->parts;
    for (ItemId id = 1; parts && id <= parts->len; id++)
        list_add(view->list, id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Saving *saving = context;
    const RunPart *part = saving->parts->pdata[id - 1];
    grid_add(grid, STYLE_PLAIN, "%s", part->asset.name);
    grid_add(grid, STYLE_PLAIN, "%s", format_size(part->asset.size_bytes).text);
    transfer_add_cell(&saving->transfer, id, grid);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"Part", 20, .most_width = 40}, {"Size", .alignment = ALIGN_RIGHT}, {"", .width = 20}, {0}};
    Saving *saving = view->state;
    gather(view);
    transfer_advance(&saving->transfer, view);
    area_rule(&body, STYLE_PLAIN, "Save run %u", view->item);
    if (saving->parts)
        list_draw(view->list, body, columns, add_row, saving);
    else
        view_draw_message(body, "%s", query_excuse(&saving->own, view->app));
    view_note(view, "They are saved in the folder %s; nothing is overwritten.", saving->folder);
}

static Download *begin_part(View *view, ItemId id, GError **error)
{
    const Saving *saving = view->state;
    return run_part_begin(saving->parts->pdata[id - 1], saving->folder, error);
}

static void save_selected(View *view)
{
    if (view->list->selected)
        transfer_start(&((Saving *)view->state)->transfer, view, view->list->selected,
                       view->list->selected);
}

static void save_all(View *view)
{
    transfer_start(&((Saving *)view->state)->transfer, view, 1, list_length(view->list));
}

static void open_saving(View *view)
{
    *(Saving *)view->state =
        (Saving){.folder = run_parts_folder(view->item), .transfer.begin = begin_part};
}

static void close_saving(View *view)
{
    Saving *saving = view->state;
    transfer_clear(&saving->transfer);
    query_clear(&saving->own);
    query_clear(&saving->previous);
    g_clear_pointer(&saving->parts, g_ptr_array_unref);
    g_free(saving->folder);
}

static const Binding keys[] = {
    {PRESS_ENTER, "Save", "Save this part", .act = save_selected},
    {'w', "Save all", "Save all the parts", .act = save_all},
    {0},
};

const ViewKind save_view = {
    .title = "Saving a run",
    .keys = keys,
    .state_bytes = sizeof(Saving),
    .open = open_saving,
    .close = close_saving,
    .fill = fill,
    .draw = draw,
};

void save_open(View *view)
{
    if (jury_run_in(view))
        app_open(view->app, &save_view, jury_run_in(view)->id);
    else
        app_tell(view->app, TONE_PLAIN, "Choose a run under Runs first.");
}
