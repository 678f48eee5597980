#include "console/ui/page.h"

#define TAB_COLUMNS 4
#define MIN_TEXT_COLUMNS 4

typedef struct {
    gunichar character;
    Style style;
} Glyph;

typedef enum { WRAP_BETWEEN_WORDS, WRAP_AT_EDGE } Wrap;

static const Glyph *glyph_at(const Page *page, guint index)
{
    return &g_array_index(page->glyphs, Glyph, index);
}

/* Past the last line, the end of the page. */
static guint line_start(const Page *page, int line)
{
    bool exists = (guint)line < page->line_starts->len;
    return exists ? g_array_index(page->line_starts, guint, line) : page->glyphs->len;
}

static int open_line(const Page *page)
{
    return (int)page->line_starts->len - 1;
}

static void begin_line(Page *page)
{
    g_array_append_val(page->line_starts, page->glyphs->len);
    page->column = 0;
}

Page *page_new(int width)
{
    Page *page = g_new(Page, 1);
    *page = (Page){
        .width = MAX(width, 1),
        .glyphs = g_array_new(false, false, sizeof(Glyph)),
        .line_starts = g_array_new(false, false, sizeof(guint)),
    };
    begin_line(page);
    return page;
}

void page_free(Page *page)
{
    g_array_unref(page->glyphs);
    g_array_unref(page->line_starts);
    g_free(page);
}

int page_height(const Page *page)
{
    return open_line(page) + (page->column > 0);
}

int page_find(const Page *page, Style flags)
{
    for (int line = open_line(page); line >= 0; line--)
        for (guint i = line_start(page, line); i < line_start(page, line + 1); i++)
            if (glyph_at(page, i)->style & flags)
                return line;
    return -1;
}

static bool begins_line(const Page *page, guint index, int line)
{
    while (line_start(page, line) < index)
        line++;
    return line_start(page, line) == index;
}

/* Where the words end if they begin at the index, which is on the line; else 0. */
static guint match_end(const Page *page, guint index, int line, const char *words)
{
    for (; *words; words = g_utf8_next_char(words)) {
        guint end = index;
        while (*words == ' ' && end < page->glyphs->len && glyph_at(page, end)->character == ' ')
            end++;
        if (*words != ' ' && end < page->glyphs->len)
            end += g_unichar_tolower(glyph_at(page, end)->character) ==
                   g_unichar_tolower(g_utf8_get_char(words));
        if (end == index && !(*words == ' ' && begins_line(page, index, line)))
            return 0;
        index = end;
    }
    return index;
}

GArray *page_highlight(Page *page, const char *words)
{
    g_autofree char *shown = g_strstrip(glyphs_of(words, -1, TEXT_ONE_LINE));
    GArray *lines = g_array_new(false, false, sizeof(int));
    for (int line = 0; *shown && line <= open_line(page); line++) {
        for (guint i = line_start(page, line); i < line_start(page, line + 1); i++) {
            guint end = match_end(page, i, line, shown);
            if (end)
                g_array_append_val(lines, line);
            for (guint j = i; j < end; j++)
                g_array_index(page->glyphs, Glyph, j).style |= STYLE_SELECTED;
        }
    }
    return lines;
}

static void append(Page *page, Glyph glyph)
{
    g_array_append_val(page->glyphs, glyph);
    page->column += text_char_width(glyph.character);
}

void page_skip_to(Page *page, int column)
{
    while (page->column < column)
        append(page, (Glyph){' ', STYLE_PLAIN});
}

/* However deep the nesting, some room is left for text. */
static int margin(const Page *page)
{
    return MAX(MIN(page->indent, page->width - MIN_TEXT_COLUMNS), 0);
}

static bool is_space(const Glyph *glyph)
{
    return glyph->character == ' ' && !(glyph->style & STYLE_CURSOR);
}

/* Begins a new line, and takes the unfinished word along unless it fills a line by itself. */
static void carry_word_over(Page *page)
{
    guint text_start = line_start(page, open_line(page)) + margin(page);
    guint word_start = page->glyphs->len;
    while (word_start > text_start && !is_space(glyph_at(page, word_start - 1)))
        word_start--;
    guint length = word_start > text_start ? page->glyphs->len - word_start : 0;
    g_autofree Glyph *word = g_memdup2(glyph_at(page, word_start), length * sizeof(Glyph));
    g_array_set_size(page->glyphs, page->glyphs->len - length);
    begin_line(page);
    page_skip_to(page, margin(page));
    for (guint i = 0; i < length; i++)
        append(page, word[i]);
}

static void put(Page *page, Glyph glyph, Wrap wrap)
{
    int width = text_char_width(glyph.character);
    bool may_overhang = wrap == WRAP_BETWEEN_WORDS && is_space(&glyph);
    if (!may_overhang && wrap == WRAP_BETWEEN_WORDS && page->column + width > page->width)
        carry_word_over(page);
    if (!may_overhang && page->column + width > page->width)
        begin_line(page);
    if (page->column == 0)
        page_skip_to(page, margin(page));
    append(page, glyph);
}

static void put_text(Page *page, Style style, const char *text, gssize size_bytes, Wrap wrap)
{
    g_autofree char *shown = glyphs_of(text, size_bytes, TEXT_LINES);
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n') {
            begin_line(page);
        } else if (*at == '\t') {
            int used = MAX(page->column - margin(page), 0);
            for (int i = used % TAB_COLUMNS; i < TAB_COLUMNS; i++)
                put(page, (Glyph){' ', style}, wrap);
        } else {
            put(page, (Glyph){g_utf8_get_char(at), style}, wrap);
        }
    }
}

void page_write(Page *page, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    put_text(page, style, text, -1, WRAP_BETWEEN_WORDS);
}

void page_quote(Page *page, Style style, const char *text, gssize size_bytes)
{
    put_text(page, style, text, size_bytes, WRAP_AT_EDGE);
}

static void append_line(Page *page, const Page *source, int line)
{
    for (guint i = line_start(source, line); i < line_start(source, line + 1); i++)
        append(page, *glyph_at(source, i));
}

/* Takes glyphs off the open line until it ends at or before the column. */
static void cut_back_to(Page *page, int column)
{
    while (page->column > column) {
        page->column -= text_char_width(glyph_at(page, page->glyphs->len - 1)->character);
        g_array_set_size(page->glyphs, page->glyphs->len - 1);
    }
}

void page_write_cut(Page *page, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    g_autoptr(Page) line = page_new(G_MAXINT);
    page_quote(line, style, g_strdelimit(text, "\n", ' '), -1);
    page_skip_to(page, margin(page));
    append_line(page, line, 0);
    if (page->column > page->width) {
        cut_back_to(page, page->width - 1);
        append(page, (Glyph){glyphs_ellipsis(), style});
    }
    begin_line(page);
}

void page_rewrap(Page *page, const Page *prose)
{
    for (guint i = 0; i < prose->glyphs->len; i++)
        put(page, *glyph_at(prose, i), WRAP_BETWEEN_WORDS);
}

void page_break(Page *page)
{
    if (page->column > 0)
        begin_line(page);
}

void page_gap(Page *page)
{
    page_break(page);
    int line = open_line(page);
    if (line > 0 && line_start(page, line - 1) < line_start(page, line))
        begin_line(page);
}

void page_repeat(Page *page, Style style, const char *text, int count)
{
    for (int i = 0; i < count; i++)
        page_quote(page, style, text, -1);
}

void page_rule(Page *page, const char *title)
{
    page_break(page);
    page->indent = 0;
    if (*title) {
        page_write(page, STYLE_FAINT, "─ ");
        page_write(page, STYLE_STRONG, "%s ", title);
    }
    page_repeat(page, STYLE_FAINT, "─", page->width - page->column);
    page_break(page);
}

void page_bar(Page *page, Style style, int width, int64_t done, int64_t whole)
{
    int filled = whole > 0 ? (int)(CLAMP(done, 0, whole) * width / whole) : 0;
    page_repeat(page, style, "█", filled);
    page_repeat(page, STYLE_FAINT, "░", width - filled);
}

void page_label(Page *page, Style style, const char *label, int column)
{
    page_break(page);
    page->indent = 0;
    page_write(page, style, "%s ", label);
    page_skip_to(page, column);
    page->indent = column;
}

void page_beside(Page *page, Page *const *columns, size_t count, const char *separator)
{
    int height = 0;
    for (size_t i = 0; i < count; i++)
        height = MAX(height, page_height(columns[i]));
    g_autoptr(Page) between = page_new(G_MAXINT);
    page_quote(between, STYLE_FAINT, separator, -1);
    page_break(page);
    for (int line = 0; line < height; line++) {
        page_skip_to(page, margin(page));
        for (size_t i = 0; i < count; i++) {
            int end = page->column + columns[i]->width;
            append_line(page, columns[i], line);
            cut_back_to(page, end);
            page_skip_to(page, end);
            if (i + 1 < count)
                append_line(page, between, 0);
        }
        begin_line(page);
    }
}

char *page_text(const Page *page)
{
    GString *text = g_string_new(NULL);
    for (int line = 0; line < page_height(page); line++) {
        guint end = line_start(page, line + 1);
        while (end > line_start(page, line) && glyph_at(page, end - 1)->character == ' ')
            end--;
        for (guint i = line_start(page, line); i < end; i++)
            g_string_append_unichar(text, glyph_at(page, i)->character);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

void page_draw(const Page *page, int first_line, Area area)
{
    for (int line = first_line; area.height > 0; line++) {
        Area row = area_take_top(&area, 1);
        for (guint i = line_start(page, line); i < line_start(page, line + 1); i++)
            area_put_glyph(&row, glyph_at(page, i)->style, glyph_at(page, i)->character);
    }
}

void page_draw_start(const Page *page, Area area, const char *advice)
{
    if (page_height(page) > area.height) {
        Area last = area_take_bottom(&area, 1);
        area_put(&last, STYLE_KEY, "%s", advice);
    }
    page_draw(page, 0, area);
}
