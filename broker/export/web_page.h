/* A web page that needs no other file and runs no script. Any thread may make one. */
#pragma once

#include "shared/wire/board.h"

#define PAGE_REFRESH_S 5

typedef enum {
    PAGE_REPORT,
    PAGE_LIVE, /* A browser loads it again and again. */
} PageKind;

/* With its heading and the ranked placings. Caller frees. */
GString *web_page_start(const Wire__Contest *contest, const GArray *placings, PageKind kind,
                        GError **error);
void web_page_finish(GString *page);

/* Anyone's text, for an element or a quoted attribute. */
void web_page_add_text(GString *page, const char *text);
