/* Rows of cells, fitted into the width that there is. */
#pragma once

#include "console/client/words.h"
#include "console/ui/page.h"
#include "shared/base/print.h"

typedef struct {
    /* The grid translates it. NULL ends a list of columns. If all are empty there is no heading. */
    const char *title;
    int width; /* The least. */
    /* A column of names has this: it grows so far if there is room, and cuts what is longer. Any
     * other column is as wide as its widest cell. */
    int most_width;
    Alignment alignment;
    bool is_optional; /* Dropped, from the right, when the rest would not fit. */
} Column;

typedef struct Grid Grid;

Grid *grid_new(const Column *columns); /* It borrows them. */
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Cells fill the rows from left to right. */
void grid_add(Grid *grid, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void grid_add_phrase(Grid *grid, Phrase phrase); /* With its sign and colour. */
void grid_skip(Grid *grid);

int grid_heading_height(const Grid *grid);
void grid_write(const Grid *grid, Page *page);
