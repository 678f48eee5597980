#include "console/contestant/picker.h"

#include "console/contestant/sources.h"
#include "console/ui/frame/app.h"

typedef struct {
    PickFunc on_pick;
    char *folder;
    GPtrArray *entries; /* Candidate; an item is a place in it, from 1. */
    GPtrArray *marks;   /* Paths, in the order of marking. */
} Picker;

static void enter_folder(View *view, const char *path)
{
    Picker *picker = view->state;
    char *folder = g_canonicalize_filename(path, NULL);
    g_free(picker->folder);
    g_clear_pointer(&picker->entries, g_ptr_array_unref);
    picker->folder = folder;
    picker->entries = candidates_in(view->model, folder);
    g_autofree char *parent = g_build_filename(folder, "..", NULL);
    Candidate *way_up = candidate_new(view->model, parent);
    if (way_up)
        g_ptr_array_insert(picker->entries, 0, way_up);
    field_set(view->filter, "");
    list_move(view->list, PRESS_HOME);
    view_expire_list(view);
}

static const Candidate *entry_of(const View *view, ItemId id)
{
    return ((const Picker *)view->state)->entries->pdata[id - 1];
}

static void fill(View *view)
{
    for (ItemId id = 1; id <= ((const Picker *)view->state)->entries->len; id++) {
        g_autofree char *name = g_path_get_basename(entry_of(view, id)->path);
        if (view_filter_finds(view, (const char *[]){name}, 1))
            list_add(view->list, id);
    }
}

static bool find_mark(const View *view, const Candidate *entry, guint *out_place)
{
    return g_ptr_array_find_with_equal_func(((const Picker *)view->state)->marks, entry->path,
                                            g_str_equal, out_place);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Candidate *entry = entry_of(context, id);
    g_autofree char *name = g_path_get_basename(entry->path);
    grid_add(grid, STYLE_KEY | STYLE_STRONG, find_mark(context, entry, NULL) ? "*" : "");
    if (entry->is_folder) {
        grid_add(grid, STYLE_KEY, "%s/", name);
        grid_skip(grid);
        grid_skip(grid);
        return;
    }
    Style style = entry->is_source ? STYLE_PLAIN : STYLE_FAINT;
    grid_add(grid, style, "%s", name);
    grid_add(grid, style, "%s", format_size(entry->size_bytes).text);
    grid_add(grid, style, _("%s ago"), format_age(candidate_age_ms(entry)).text);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"", .width = 1},
        {N_("Name"), 20, .most_width = 48},
        {N_("Size"), .alignment = ALIGN_RIGHT},
        {N_("Saved"), .alignment = ALIGN_RIGHT},
        {0},
    };
    const Picker *picker = view->state;
    g_autofree char *folder = folder_for_display(picker->folder);
    area_rule(&body, STYLE_PLAIN, _("Choose a file in %s"), folder);
    view_draw_filter(view, &body);
    if (list_length(view->list) == 0)
        view_draw_no_match(view, body, picker->entries->len, N_("name"));
    else
        list_draw(view->list, body, columns, add_row, view);
    if (picker->marks->len > 0)
        view_note(view, _("%u marked. Enter takes them all."), picker->marks->len);
}

static void toggle_mark(View *view, ItemId id)
{
    GPtrArray *marks = ((Picker *)view->state)->marks;
    guint place = 0;
    if (find_mark(view, entry_of(view, id), &place))
        g_ptr_array_remove_index(marks, place);
    else if (!entry_of(view, id)->is_folder)
        g_ptr_array_add(marks, g_strdup(entry_of(view, id)->path));
}

static void toggle_selected(View *view)
{
    if (view->list->selected)
        toggle_mark(view, view->list->selected);
    list_move(view->list, PRESS_DOWN);
}

static void toggle_all(View *view)
{
    GPtrArray *marks = ((Picker *)view->state)->marks;
    guint before = marks->len;
    for (int i = 0; i < list_length(view->list); i++)
        if (!find_mark(view, entry_of(view, list_item(view->list, i)), NULL))
            toggle_mark(view, list_item(view->list, i));
    if (marks->len == before)
        g_ptr_array_set_size(marks, 0);
}

static void choose(View *view)
{
    const Picker *picker = view->state;
    if (picker->marks->len == 0 && view->list->selected) {
        const Candidate *entry = entry_of(view, view->list->selected);
        if (entry->is_folder)
            enter_folder(view, entry->path);
        else
            toggle_mark(view, view->list->selected);
    }
    if (picker->marks->len == 0)
        return;
    picker->on_pick(view->below, (char **)picker->marks->pdata);
    app_close(view);
}

static void close_picker(View *view)
{
    Picker *picker = view->state;
    g_free(picker->folder);
    g_ptr_array_unref(picker->entries);
    g_ptr_array_unref(picker->marks);
}

static const Binding keys[] = {
    {PRESS_ENTER, N_("Choose"),
     N_("Take the marked files, or else this one; or go into the folder"), .act = choose},
    {' ', N_("Mark"), N_("Mark or unmark the file, to send several"), .act = toggle_selected},
    {'*', N_("All"), N_("Mark all the files that are listed; again, none"), .act = toggle_all},
    {'/', N_("Filter"), N_("Show only the names that have these words"), .act = view_edit_filter},
    {0},
};

const ViewKind picker_view = {
    .title = N_("Files"),
    .keys = keys,
    .state_bytes = sizeof(Picker),
    .close = close_picker,
    .fill = fill,
    .draw = draw,
};

void picker_open(View *asker, PickFunc on_pick)
{
    View *view = app_open(asker->app, &picker_view, 0);
    *(Picker *)view->state =
        (Picker){on_pick, .marks = g_ptr_array_new_null_terminated(0, g_free, true)};
    enter_folder(view, ".");
}
