/* The files that the broker keeps for the team, to be brought to this machine. */
#include "console/contestant/contestant.h"

#include "console/contestant/transfer.h"

#include <string.h>

typedef struct {
    Query query; /* For the shelf. An item is a place among its files, from 1. */
    Transfer transfer;
} Restoring;

/* NULL until it has come. */
static const Wire__Shelf *shelf_of(const View *view)
{
    const Wire__Reply *reply = ((const Restoring *)view->state)->query.reply;
    return reply && reply->body_case == WIRE__REPLY__BODY_SHELF ? reply->shelf : NULL;
}

static Transfer *transfer_of(const View *view)
{
    return &((Restoring *)view->state)->transfer;
}

static Download *begin_file(View *view, ItemId id, GError **error)
{
    return download_restore(shelf_of(view)->files[id - 1], app_contest_ms(view->app), ".", error);
}

static void fill(View *view)
{
    for (ItemId id = 1; shelf_of(view) && id <= shelf_of(view)->n_files; id++)
        list_add(view->list, id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Wire__ShelvedFile *file = shelf_of(context)->files[id - 1];
    grid_add(grid, STYLE_PLAIN, "%s", file->file->name);
    grid_add(grid, STYLE_PLAIN, "%s", words_for_origin(file).text);
    grid_add(grid, STYLE_PLAIN, "%s", format_clock_minutes(MAX(file->contest_ms, 0)).text);
    grid_add(grid, STYLE_PLAIN, "%s", format_size(file->file->size_bytes).text);
    transfer_add_cell(transfer_of(context), id, grid);
}

static void draw_files(View *view, Area body)
{
    static const Column columns[] = {
        {N_("Name"), 14, .most_width = 40},
        {.title = N_("From")},
        {N_("At"), .alignment = ALIGN_RIGHT},
        {N_("Size"), .alignment = ALIGN_RIGHT, .is_optional = true},
        {"", .width = 12},
        {0},
    };
    transfer_advance(transfer_of(view), view);
    list_draw(view->list, body, columns, add_row, view);
    const char *path = transfer_path(transfer_of(view), view->list->selected);
    if (path)
        view_note(view, _("It is here as %s"), path + strlen("./"));
    else
        view_note(view, _("They go to the current folder; nothing is overwritten."));
}

static void draw(View *view, Area body)
{
    Query *query = &((Restoring *)view->state)->query;
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_SHELF);
    query_follow(query, view, request, request);
    view_expire_list(view);
    view_refresh_list(view);
    area_rule(&body, STYLE_PLAIN, _("Your files on the jury's machine"));
    if (!shelf_of(view))
        view_draw_message(body, "%s", query_excuse(query, view->app));
    else if (list_length(view->list) == 0)
        view_draw_message(body, _("Nothing is there yet. Press b to back up your work. Each file "
                                  "that you submit will be here too."));
    else
        draw_files(view, body);
}

static void restore_range(View *view, ItemId first, ItemId last)
{
    if (list_length(view->list) > 0)
        transfer_start(transfer_of(view), view, first, last);
    else
        app_tell(view->app, TONE_PLAIN, _("There is nothing to restore."));
}

static void restore_selected(View *view)
{
    restore_range(view, view->list->selected, view->list->selected);
}

static void restore_all(View *view)
{
    restore_range(view, 1, list_length(view->list));
}

static void open_restoring(View *view)
{
    *transfer_of(view) = (Transfer){.begin = begin_file};
}

static void close_restoring(View *view)
{
    transfer_clear(transfer_of(view));
    query_clear(&((Restoring *)view->state)->query);
}

static const Binding keys[] = {
    {PRESS_ENTER, N_("Restore"), N_("Bring the file to this machine"), .act = restore_selected},
    {'w', N_("Restore all"), N_("Bring all the files"), .act = restore_all},
    {0},
};

const ViewKind restore_view = {
    .title = N_("Restore"),
    .keys = keys,
    .state_bytes = sizeof(Restoring),
    .open = open_restoring,
    .close = close_restoring,
    .fill = fill,
    .draw = draw,
};
