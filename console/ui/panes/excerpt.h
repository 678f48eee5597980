/* Program text, test data and output, shown as they are. */
#pragma once

#include "console/ui/page.h"

/* Highlighted, with the lines numbered. */
void excerpt_write_source(Page *page, const Wire__Source *source);
int excerpt_count_lines(ProtobufCBinaryData text);

/* An excerpt may be NULL. One that is empty, or is only the head of a file, says so. */
bool excerpt_is_whole(const Wire__Excerpt *excerpt);
void excerpt_write(Page *page, const Wire__Excerpt *excerpt);

/* Side by side under their titles; or one above the other, if that saves a line from wrapping. */
void excerpt_write_pair(Page *page, const char *left_title, const Wire__Excerpt *left,
                        const char *right_title, const Wire__Excerpt *right);

/* Side by side, line against line, with the words that differ marked. The page's line of each
 * difference is added to the array of int, which may be NULL. The titles are drawn apart, so that
 * they stay in sight. */
void excerpt_write_difference(Page *page, const Wire__Excerpt *left, const Wire__Excerpt *right,
                              GArray *differences);
void excerpt_write_titles(Page *page, const char *left, const char *right);
