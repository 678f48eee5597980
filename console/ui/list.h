/* A list with a selection. It holds its items' ids, and asks for the cells of the visible ones. */
#pragma once

#include "console/ui/grid.h"
#include "console/ui/press.h"

typedef uint32_t ItemId; /* 0 is no item. */

typedef struct {
    GArray *ids;
    ItemId selected;
    /* Once the user has chosen an item, the selection follows that item. Until then, and after
     * Home, it stays on the first row, where a live list shows its news. */
    bool is_held;
    ItemId pinned; /* Shown on the last row while it is scrolled out of sight. */
    int cursor;
    int top;
    int height; /* As last drawn. */
} List;

List *list_new(void);
void list_free(List *list);

/* To change the items: empty the list, add them all, and let the selection settle. */
void list_empty(List *list);
void list_add(List *list, ItemId id);
void list_settle(List *list);

int list_length(const List *list);
ItemId list_item(const List *list, int index);

void list_move(List *list, Press press);
bool list_select(List *list, ItemId id); /* False if it is not listed. */

/* Adds one cell for each column. */
typedef void (*RowFunc)(const void *context, ItemId id, Grid *grid);
void list_draw(List *list, Area area, const Column *columns, RowFunc add_row, const void *context);
