/* Markdown, with tables and $mathematics$, set on a page. */
#pragma once

#include "console/ui/page.h"

/* A heading that opens the text and only repeats `title` is left out. */
void markdown_write(Page *page, const char *markdown, const char *title);
