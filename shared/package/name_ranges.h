/* Many names in one: "[01-03].txt" is 01.txt, 02.txt and 03.txt, and "b[20,50-51]" is b20, b50 and
 * b51. A number is as wide as the first of its range. */
#pragma once

#include "shared/base/document.h"

/* Appends the names to an array of texts. False after reporting a mistake at the value. */
bool name_ranges_expand(const Value *value, const char *pattern, GPtrArray *names);
