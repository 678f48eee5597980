#include "console/ui/pager.h"

void pager_clear(Pager *pager)
{
    g_clear_pointer(&pager->page, page_free);
    *pager = (Pager){0};
}

Page *pager_rewrite(Pager *pager, int width)
{
    g_clear_pointer(&pager->page, page_free);
    pager->page = page_new(width);
    return pager->page;
}

Page *pager_rewrite_if_stale(Pager *pager, int width, uint64_t revision)
{
    if (pager->page && pager->page->width == width && pager->revision == revision)
        return NULL;
    pager->revision = revision;
    return pager_rewrite(pager, width);
}

int pager_length(const Pager *pager)
{
    return pager->page ? page_height(pager->page) : 0;
}

static int last_top(const Pager *pager)
{
    return MAX(pager_length(pager) - pager->height, 0);
}

void pager_move(Pager *pager, Press press)
{
    pager->top = press_move(press, pager->top, last_top(pager), pager->height);
}

void pager_reveal(Pager *pager, int line, int height)
{
    if (line >= 0)
        pager->top = CLAMP(pager->top, line - height + 1, line);
}

void pager_draw(Pager *pager, Area area)
{
    pager->height = area.height;
    pager->top = CLAMP(pager->top, 0, last_top(pager));
    page_draw(pager->page, pager->top, area);
}
