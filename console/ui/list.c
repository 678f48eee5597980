#include "console/ui/list.h"

List *list_new(void)
{
    List *list = g_new(List, 1);
    *list = (List){.ids = g_array_new(false, false, sizeof(ItemId))};
    return list;
}

void list_free(List *list)
{
    g_array_unref(list->ids);
    g_free(list);
}

void list_empty(List *list)
{
    g_array_set_size(list->ids, 0);
}

void list_add(List *list, ItemId id)
{
    g_array_append_val(list->ids, id);
}

int list_length(const List *list)
{
    return (int)list->ids->len;
}

ItemId list_item(const List *list, int index)
{
    return index >= 0 && index < list_length(list) ? g_array_index(list->ids, ItemId, index) : 0;
}

static int index_of(const List *list, ItemId id)
{
    for (int i = 0; id && i < list_length(list); i++)
        if (list_item(list, i) == id)
            return i;
    return -1;
}

static void put_cursor(List *list, int index)
{
    list->cursor = MAX(MIN(index, list_length(list) - 1), 0);
    list->selected = list_item(list, list->cursor);
}

void list_settle(List *list)
{
    int index = list->is_held ? index_of(list, list->selected) : 0;
    /* Once scrolled, the selected item keeps its row on the screen. */
    if (index >= 0 && list->top > 0)
        list->top += index - list->cursor;
    put_cursor(list, index < 0 ? list->cursor : index);
}

void list_move(List *list, Press press)
{
    put_cursor(list, press_move(press, list->cursor, list_length(list) - 1, list->height));
    list->is_held = press != PRESS_HOME;
}

bool list_select(List *list, ItemId id)
{
    int index = index_of(list, id);
    if (index < 0)
        return false;
    put_cursor(list, index);
    list->is_held = true;
    return true;
}

static void scroll_to_cursor(List *list, int height)
{
    list->height = MAX(height, 1);
    list->top = CLAMP(list->top, list->cursor - list->height + 1, list->cursor);
    list->top = MAX(MIN(list->top, list_length(list) - list->height), 0);
}

/* Returns whether the pinned item needs the last of the rows. */
static bool scroll(List *list, int height)
{
    scroll_to_cursor(list, height);
    int pinned = index_of(list, list->pinned);
    if (pinned < 0 || (pinned >= list->top && pinned < list->top + height))
        return false;
    scroll_to_cursor(list, height - 1);
    return true;
}

void list_draw(List *list, Area area, const Column *columns, RowFunc add_row, const void *context)
{
    g_autoptr(Grid) grid = grid_new(columns);
    int heading_height = grid_heading_height(grid);
    bool shows_pin = scroll(list, area.height - heading_height);
    for (int i = list->top; i < MIN(list->top + list->height, list_length(list)); i++)
        add_row(context, list_item(list, i), grid);
    if (shows_pin)
        add_row(context, list->pinned, grid);

    g_autoptr(Page) page = page_new(area.width - 1);
    page->indent = 2;
    grid_write(grid, page);
    page_draw(page, 0, area);
    if (list->selected) {
        area_take_top(&area, heading_height + list->cursor - list->top);
        Area sign = area;
        area_put(&sign, STYLE_PLAIN, ">");
        area_select(area);
    }
}
