/* Styled text, broken into lines of a given width. It grows at its end only. */
#pragma once

#include "console/ui/canvas.h"

typedef struct {
    int width;
    int indent; /* Of each line that begins from now on. */
    int column; /* Where the next character goes. */
    GArray *glyphs;
    GArray *line_starts;
} Page;

Page *page_new(int width);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

int page_height(const Page *page);
int page_find(const Page *page, Style flags); /* The last line with any of them, or -1. */

/* Highlights the words wherever they occur, in any letter case and across lines. Returns the lines
 * on which they begin, as ints. */
GArray *page_highlight(Page *page, const char *words);

/* Prose: it wraps between words, and \n ends a line. */
void page_write(Page *page, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* One line of it, cut short with an ellipsis if need be, and ended. */
void page_write_cut(Page *page, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_rewrap(Page *page, const Page *prose); /* Appends a page that is one long line. */

/* Data: every space is kept, and it wraps at the edge. A size of -1 means up to the NUL. */
void page_quote(Page *page, Style style, const char *text, gssize size_bytes);

void page_break(Page *page); /* Ends the line, if one has begun. */
void page_gap(Page *page);   /* Leaves one blank line, except at the top. */
void page_skip_to(Page *page, int column);
void page_repeat(Page *page, Style style, const char *text, int count);
void page_rule(Page *page, const char *title);
void page_bar(Page *page, Style style, int width, int64_t done, int64_t whole);

/* Begins a line with a label. What follows starts at the column, and wraps back to it. */
void page_label(Page *page, Style style, const char *label, int column);

/* Appends other pages as columns, each as wide as it was made. */
void page_beside(Page *page, Page *const *columns, size_t count, const char *separator);

char *
page_text(const Page *page); /* Without its styles, or blanks at the ends of lines. Caller frees. */
void page_draw(const Page *page, int first_line, Area area);

/* As much as fits. If that is not all, the last row tells how to see more. */
void page_draw_start(const Page *page, Area area, const char *advice);
