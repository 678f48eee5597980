#include "console/contestant/attachments.h"

#include "console/contestant/transfer.h"

#include <string.h>

typedef struct {
    Wire__Statement *statement; /* An item is a place among its attachments, from 1. */
    char *folder;
    Transfer transfer;
    bool wants_viewer;
} Shelf;

static bool can_be_shown(const char *name)
{
    static const char *const endings[] = {".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"};
    const char *ending = strrchr(name, '.');
    bool has_display =
        !text_is_empty(g_getenv("DISPLAY")) || !text_is_empty(g_getenv("WAYLAND_DISPLAY"));
    return has_display && ending && text_index_of(ending, endings, G_N_ELEMENTS(endings)) >= 0;
}

/* In a session of its own, so that it cannot take over the terminal. */
static void leave_terminal(void *data)
{
    setsid();
}

static void open_viewer(App *app, char *path)
{
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (!g_spawn_async(NULL, (char *[]){(char[]){"xdg-open"}, path, NULL}, NULL, flags,
                       leave_terminal, NULL, NULL, NULL))
        app_tell(app, TONE_PLAIN, _("Saved as %s. Without xdg-open, open it yourself."), path);
}

static Download *begin_file(View *view, ItemId id, GError **error)
{
    const Shelf *shelf = view->state;
    return download_new(shelf->statement->attachments[id - 1], shelf->folder, error);
}

static void finish_file(View *view, const Download *download, bool is_last)
{
    const Shelf *shelf = view->state;
    if (is_last)
        app_tell(view->app, TONE_PLAIN, _("Saved in the folder %s."), shelf->folder);
    if (shelf->wants_viewer && can_be_shown(download->path))
        open_viewer(view->app, download->path);
}

static void fill(View *view)
{
    for (ItemId id = 1; id <= ((const Shelf *)view->state)->statement->n_attachments; id++)
        list_add(view->list, id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Shelf *shelf = context;
    const Wire__Asset *asset = shelf->statement->attachments[id - 1];
    grid_add(grid, STYLE_PLAIN, "%s", asset->name);
    grid_add(grid, STYLE_PLAIN, "%s", format_size(asset->size_bytes).text);
    transfer_add_cell(&shelf->transfer, id, grid);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {{N_("Name"), 20, .most_width = 48},
                                     {N_("Size"), .alignment = ALIGN_RIGHT},
                                     {"", .width = 20},
                                     {0}};
    Shelf *shelf = view->state;
    transfer_advance(&shelf->transfer, view);
    area_rule(&body, STYLE_PLAIN, _("Attachments of %s"), shelf->statement->problem);
    list_draw(view->list, body, columns, add_row, shelf);
    view_note(view,
              shelf->transfer.download
                  ? _("Saving in %s. Stay here until it is done; Esc stops it.")
                  : _("They are saved in the folder %s; nothing is overwritten."),
              shelf->folder);
}

static void save_range(View *view, ItemId first, ItemId last, bool wants_viewer)
{
    Shelf *shelf = view->state;
    transfer_start(&shelf->transfer, view, first, last);
    shelf->wants_viewer = wants_viewer;
}

static void save_selected(View *view)
{
    save_range(view, view->list->selected, view->list->selected, true);
}

static void save_all(View *view)
{
    save_range(view, 1, list_length(view->list), false);
}

static const char *label_for_enter(const View *view)
{
    const Wire__Statement *statement = ((const Shelf *)view->state)->statement;
    return can_be_shown(statement->attachments[view->list->cursor]->name) ? _("Open") : _("Save");
}

static void close_shelf(View *view)
{
    Shelf *shelf = view->state;
    transfer_clear(&shelf->transfer);
    wire_free(shelf->statement);

    g_free(shelf->folder);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .act = save_selected,
     .help = N_("Save the file; where there is a display, also open a picture or a PDF")},
    {'w', N_("Save all"), N_("Save all the files"), .act = save_all},
    {0},
};

const ViewKind attachments_view = {
    .title = N_("Attachments"),
    .keys = keys,
    .state_bytes = sizeof(Shelf),
    .close = close_shelf,
    .fill = fill,
    .draw = draw,
};

void attachments_open(View *view, const Wire__Statement *statement)
{
    g_autofree char *label = download_safe_name(statement->problem);
    *(Shelf *)app_open(view->app, &attachments_view, 0)->state = (Shelf){
        .statement = wire_clone(statement),
        .folder = g_strconcat(label, "-files", NULL),
        .transfer = {.begin = begin_file, .finish = finish_file},
    };
}

ItemId attachments_find_pdf(const Wire__Statement *statement)
{
    g_autofree char *in_language = g_strconcat(".", statement->language, ".pdf", NULL);
    ItemId found = 0;
    for (ItemId id = 1; id <= statement->n_attachments; id++) {
        g_autofree char *name = g_ascii_strdown(statement->attachments[id - 1]->name, -1);
        if (g_str_has_suffix(name, found ? in_language : ".pdf"))
            found = id;
    }
    return found;
}

void attachments_open_pdf(View *view, const Wire__Statement *statement)
{
    attachments_open(view, statement);
    View *shelf = app_top(view->app);
    view_refresh_list(shelf);
    list_select(shelf->list, attachments_find_pdf(statement));
    save_selected(shelf);
}
