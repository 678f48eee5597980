#include "console/ui/panes/source_diff.h"

#include "shared/base/text.h"

#include <string.h>

#define CONTEXT_LINES 3
/* Where the table would be larger, all between the common start and end is shown as replaced. */
#define MAX_TABLE_CELLS (4 << 20)

const Wire__Run *source_diff_previous(const Model *model, const Wire__Run *run)
{
    for (guint i = model->runs->len; i-- > 0;) {
        const Wire__Run *other = model->runs->pdata[i];
        if (other->id < run->id && g_str_equal(other->team, run->team) &&
            g_str_equal(other->problem, run->problem))
            return other;
    }
    return NULL;
}

/* Of all its files, each under its name if there are several. */
static GStrv lines_of(const Wire__RunDetail *detail)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < detail->n_sources; i++) {
        const Wire__Source *source = detail->sources[i];
        const char *content = source->content.len ? (const char *)source->content.data : "";
        g_autofree char *text = text_defuse(content, (gssize)source->content.len, TEXT_LINES);
        if (detail->n_sources > 1)
            g_string_append_printf(all, "=== %s\n", source->name);
        g_string_append_printf(all, "%s%s", text, g_str_has_suffix(text, "\n") ? "" : "\n");
    }
    return g_strsplit(g_string_truncate(all, MAX(all->len, 1) - 1)->str, "\n", -1);
}

/* Appends a sign for each line of the shortest edit, by the longest common subsequence. */
static void add_edit(GString *signs, char **old, size_t old_count, char **new, size_t new_count)
{
    size_t width = new_count + 1;
    bool fits = (old_count + 1) * width <= MAX_TABLE_CELLS;
    g_autofree uint16_t *common = fits ? g_new0(uint16_t, (old_count + 1) * width) : NULL;
    for (size_t i = old_count; common && i-- > 0;)
        for (size_t j = new_count; j-- > 0;)
            common[i * width + j] =
                strcmp(old[i], new[j]) == 0
                    ? (uint16_t)(common[(i + 1) * width + j + 1] + 1)
                    : MAX(common[(i + 1) * width + j], common[i * width + j + 1]);
    for (size_t i = 0, j = 0; i < old_count || j < new_count;) {
        char sign = i < old_count ? '-' : '+';
        if (common && i < old_count && j < new_count && strcmp(old[i], new[j]) == 0)
            sign = ' ';
        else if (common && i < old_count && j < new_count &&
                 common[(i + 1) * width + j] < common[i * width + j + 1])
            sign = '+';
        g_string_append_c(signs, sign);
        i += sign != '+';
        j += sign != '-';
    }
}

static GString *signs_of(GStrv old, GStrv new)
{
    size_t old_count = g_strv_length(old);
    size_t new_count = g_strv_length(new);
    size_t head = 0;
    size_t tail = 0;
    while (head < MIN(old_count, new_count) && strcmp(old[head], new[head]) == 0)
        head++;
    while (head + tail < MIN(old_count, new_count) &&
           strcmp(old[old_count - 1 - tail], new[new_count - 1 - tail]) == 0)
        tail++;
    GString *signs = g_string_new(NULL);
    g_string_append_printf(signs, "%*s", (int)head, "");
    add_edit(signs, old + head, old_count - head - tail, new + head, new_count - head - tail);
    g_string_append_printf(signs, "%*s", (int)tail, "");
    return signs;
}

static bool is_near_change(const GString *signs, size_t index)
{
    for (size_t i = index - MIN(index, CONTEXT_LINES); i <= index + CONTEXT_LINES; i++)
        if (i < signs->len && signs->str[i] != ' ')
            return true;
    return false;
}

char *source_diff(const Wire__RunDetail *before, const Wire__RunDetail *after)
{
    g_auto(GStrv) old = lines_of(before);
    g_auto(GStrv) new = lines_of(after);
    g_autoptr(GString) signs = signs_of(old, new);
    GString *diff = g_string_new(NULL);
    for (size_t index = 0, i = 0, j = 0; index < signs->len; index++) {
        char sign = signs->str[index];
        if (is_near_change(signs, index) && !(index > 0 && is_near_change(signs, index - 1)))
            g_string_append_printf(diff, "@ line %zu\n", j + 1);
        if (is_near_change(signs, index))
            g_string_append_printf(diff, "%c%s\n", sign, sign == '-' ? old[i] : new[j]);
        i += sign != '+';
        j += sign != '-';
    }
    return g_string_free(diff, false);
}
