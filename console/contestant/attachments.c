#include "console/contestant/attachments.h"

#include "console/download.h"
#include "console/ui/frame/errand.h"

#include <string.h>

typedef struct {
    Wire__Statement *statement; /* An item is a place among its attachments, from 1. */
    char *folder;
    bool *are_saved;

    Query query;
    Download *download; /* NULL unless one is under way, */
    ItemId current;     /* of this item, */
    ItemId last;        /* with those up to this one to follow. */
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

static void open_viewer(Desk *desk, char *path)
{
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (!g_spawn_async(NULL, (char *[]){(char[]){"xdg-open"}, path, NULL}, NULL, flags,
                       leave_terminal, NULL, NULL, NULL))
        desk_tell(desk, TONE_PLAIN, _("Saved as %s. Without xdg-open, open it yourself."), path);
}

static void finish_file(View *view)
{
    Shelf *shelf = view->state;
    g_autoptr(Download) download = g_steal_pointer(&shelf->download);
    shelf->are_saved[shelf->current++ - 1] = true;
    if (shelf->current > shelf->last)
        desk_tell(view->desk, TONE_PLAIN, _("Saved in the folder %s."), shelf->folder);
    if (shelf->wants_viewer && can_be_shown(download->path))
        open_viewer(view->desk, download->path);
}

static void stop(Shelf *shelf)
{
    g_clear_pointer(&shelf->download, download_free);
    shelf->current = shelf->last + 1;
}

/* Returns whether there is more to do at once. */
static bool take_step(View *view, GError **error)
{
    Shelf *shelf = view->state;
    if (!shelf->download) {
        shelf->download =
            download_new(shelf->statement->attachments[shelf->current - 1], shelf->folder, error);
        return shelf->download != NULL;
    }
    if (download_is_done(shelf->download)) {
        finish_file(view);
        return true;
    }
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = download_request(shelf->download, arena);
    const Wire__Reply *reply = query_follow(&shelf->query, view, request, request);
    return reply && download_take(shelf->download, reply, error);
}

/* Each reply brings a drawing, which takes the chunk and asks for the next. */
static void advance(View *view)
{
    Shelf *shelf = view->state;
    g_autoptr(GError) error = NULL;
    while (shelf->current <= shelf->last && take_step(view, &error))
        continue;
    if (!error && !shelf->query.failure)
        return;
    desk_tell(view->desk, TONE_BAD, _("Not saved: %s"),
              error ? error->message : shelf->query.failure);
    stop(shelf);
    query_clear(&shelf->query);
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
    if (shelf->download && id == shelf->current)
        grid_add(grid, STYLE_WAITING, _("? %s so far"),
                 format_size(shelf->download->done_bytes).text);
    else
        grid_add(grid, STYLE_GOOD, "%s", shelf->are_saved[id - 1] ? _("+ Saved") : "");
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {{N_("Name"), 20, .most_width = 48},
                                     {N_("Size"), .alignment = ALIGN_RIGHT},
                                     {"", .width = 20},
                                     {0}};
    const Shelf *shelf = view->state;
    advance(view);
    area_rule(&body, STYLE_PLAIN, _("Attachments of %s"), shelf->statement->problem);
    list_draw(view->list, body, columns, add_row, shelf);
    view_note(view,
              shelf->download ? _("Saving in %s. Stay here until it is done; Esc stops it.")
                              : _("They are saved in the folder %s; nothing is overwritten."),
              shelf->folder);
}

static void save_range(View *view, ItemId first, ItemId last, bool wants_viewer)
{
    Shelf *shelf = view->state;
    if (shelf->download) {
        desk_tell(view->desk, TONE_PLAIN, _("Wait for the file that is being saved."));
        return;
    }
    shelf->current = first;
    shelf->last = last;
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
    stop(shelf);
    query_clear(&shelf->query);
    wire_free(shelf->statement);
    g_free(shelf->are_saved);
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
    *(Shelf *)desk_open(view->desk, &attachments_view, 0)->state = (Shelf){
        .statement = wire_clone(statement),
        .folder = g_strconcat(label, "-files", NULL),
        .are_saved = g_new0(bool, statement->n_attachments),
        .current = 1,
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
    View *shelf = desk_top(view->desk);
    view_refresh_list(shelf);
    list_select(shelf->list, attachments_find_pdf(statement));
    save_selected(shelf);
}
