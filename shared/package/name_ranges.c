#include "shared/package/name_ranges.h"

#include <string.h>

#define MAX_NAMES 10000

static bool expand(const char *done, const char *rest, GPtrArray *names);

static bool expand_range(const char *done, const char *range, const char *rest, GPtrArray *names)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    guint64 first = 0;
    guint64 last = 0;
    if (!ends[0] ||
        !g_ascii_string_to_unsigned(g_strstrip(ends[0]), 10, 0, G_MAXINT, &first, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(ends[ends[1] != NULL]), 10, first, G_MAXINT, &last,
                                    NULL))
        return false;
    for (guint64 number = first; number <= last; number++) {
        g_autofree char *longer =
            g_strdup_printf("%s%0*d", done, (int)strlen(ends[0]), (int)number);
        if (!expand(longer, rest, names))
            return false;
    }
    return true;
}

static bool expand(const char *done, const char *rest, GPtrArray *names)
{
    const char *open = strchr(rest, '[');
    if (!open) {
        g_ptr_array_add(names, g_strconcat(done, rest, NULL));
        return names->len <= MAX_NAMES;
    }
    const char *close = strchr(open, ']');
    if (!close || close == open + 1)
        return false;
    g_autofree char *start = g_strdup_printf("%s%.*s", done, (int)(open - rest), rest);
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) ranges = g_strsplit(inside, ",", -1);
    for (size_t i = 0; ranges[i]; i++)
        if (!expand_range(start, ranges[i], close + 1, names))
            return false;
    return true;
}

bool name_ranges_expand(const Value *value, const char *pattern, GPtrArray *names)
{
    if (strlen(pattern) <= NAME_MAX && expand("", pattern, names))
        return true;
    if (names->len > MAX_NAMES)
        value_error(value, "%s stands for more than %d names; use fewer", value->key, MAX_NAMES);
    else
        value_error(value,
                    "%s has \"%.64s\", which is not a name with ranges; write it like "
                    "\"[01-35].txt\" or \"b[1,4-6]\"",
                    value->key, pattern);
    return false;
}
