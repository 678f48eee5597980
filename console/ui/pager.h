/* A window that scrolls over a page. Zeroed memory is an empty pager. */
#pragma once

#include "console/ui/page.h"
#include "console/ui/press.h"

typedef struct {
    Page *page;
    uint64_t revision;
    int top;
    int height; /* As last drawn. */
} Pager;

void pager_clear(Pager *pager); /* Back to the top, with nothing to show. */

/* A blank page to fill, in place of the last one. The position is kept. */
Page *pager_rewrite(Pager *pager, int width);

/* The same for a long page, but NULL if the last one had this width and revision. */
Page *pager_rewrite_if_stale(Pager *pager, int width, uint64_t revision);

int pager_length(const Pager *pager);
void pager_move(Pager *pager, Press press);
void pager_reveal(Pager *pager, int line, int height); /* Scrolls no further than it must. */
void pager_draw(Pager *pager, Area area);
