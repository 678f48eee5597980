#include "console/ui/panes/excerpt.h"

#include "console/ui/panes/highlight.h"

#include <string.h>

#define BLANKS " \t"
#define NUMBER_COLUMNS 6

int excerpt_count_lines(ProtobufCBinaryData text)
{
    int count = text.len > 0 && text.data[text.len - 1] != '\n';
    for (size_t i = 0; i < text.len; i++)
        count += text.data[i] == '\n';
    return count;
}

static void write_styled(Page *page, const char *text, const Style *styles, size_t size_bytes)
{
    for (size_t start = 0, end = 0; start < size_bytes; start = end) {
        /* A line's end is written with what is before it, so that CR and LF stay together. */
        while (end < size_bytes && (styles[end] == styles[start] || text[end] == '\n'))
            end++;
        page_quote(page, styles[start], text + start, (gssize)(end - start));
    }
}

void excerpt_write_source(Page *page, const Wire__Source *source)
{
    const char *text = (const char *)source->content.data;
    size_t size_bytes = source->content.len;
    g_autofree Style *styles = highlight_source(source->name, text, size_bytes);
    for (size_t done = 0, number = 1; done < size_bytes; number++) {
        const char *end = memchr(text + done, '\n', size_bytes - done);
        size_t line_bytes = (end ? (size_t)(end - text) + 1 : size_bytes) - done;
        page->indent = 0;
        page_write(page, STYLE_FAINT, "%*zu  ", NUMBER_COLUMNS - 2, number);
        page->indent = page->column;
        write_styled(page, text + done, styles + done, line_bytes);
        done += line_bytes;
    }
    page_break(page);
    page->indent = 0;
}

static ProtobufCBinaryData head_of(const Wire__Excerpt *excerpt)
{
    return excerpt ? excerpt->head : (ProtobufCBinaryData){0};
}

bool excerpt_is_whole(const Wire__Excerpt *excerpt)
{
    return !excerpt || (int64_t)excerpt->head.len >= excerpt->size_bytes;
}

static void write_caveat(Page *page, const Wire__Excerpt *excerpt)
{
    page_break(page);
    if (excerpt && excerpt->skipped_bytes > 0)
        page_write(page, STYLE_WAITING, _("(%s from the middle of %s)\n"),
                   format_size((int64_t)excerpt->head.len).text,
                   format_size(excerpt->size_bytes).text);
    else if (!excerpt_is_whole(excerpt))
        page_write(page, STYLE_WAITING, _("(the first %s of %s)\n"),
                   format_size((int64_t)excerpt->head.len).text,
                   format_size(excerpt->size_bytes).text);
    else if (head_of(excerpt).len == 0)
        page_write(page, STYLE_FAINT, _("(empty)\n"));
}

void excerpt_write(Page *page, const Wire__Excerpt *excerpt)
{
    ProtobufCBinaryData head = head_of(excerpt);
    page_quote(page, STYLE_PLAIN, (const char *)head.data, (gssize)head.len);
    write_caveat(page, excerpt);
}

typedef struct {
    Page *sides[2];
} Halves;

static Halves halves_of(const Page *page)
{
    int left_width = (page->width - 1) / 2;
    return (Halves){{page_new(left_width), page_new(page->width - 1 - left_width)}};
}

static void halves_clear(Halves *halves)
{
    page_free(halves->sides[0]);
    page_free(halves->sides[1]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Halves, halves_clear)

void excerpt_write_titles(Page *page, const char *left, const char *right)
{
    g_auto(Halves) titles = halves_of(page);
    page_rule(titles.sides[0], left);
    page_rule(titles.sides[1], right);
    page_beside(page, titles.sides, 2, "┬");
}

/* Returns whether a line had to wrap. */
static bool write_half(Page *half, const Wire__Excerpt *excerpt)
{
    half->indent = 1;
    excerpt_write(half, excerpt);
    return page_height(half) > MAX(excerpt_count_lines(head_of(excerpt)), 1);
}

void excerpt_write_pair(Page *page, const char *left_title, const Wire__Excerpt *left,
                        const char *right_title, const Wire__Excerpt *right)
{
    g_auto(Halves) halves = halves_of(page);
    if (write_half(halves.sides[0], left) || write_half(halves.sides[1], right)) {
        page_rule(page, left_title);
        excerpt_write(page, left);
        page_rule(page, right_title);
        excerpt_write(page, right);
    } else {
        excerpt_write_titles(page, left_title, right_title);
        page_beside(page, halves.sides, 2, "│");
    }
}

typedef struct {
    GStrv lines;
    guint count;
    int64_t first_number;
    guint whole_count; /* From this line on, the file may go on past what is here. */
} Lines;

static Lines lines_of(const Wire__Excerpt *excerpt)
{
    ProtobufCBinaryData head = head_of(excerpt);
    g_autofree char *text = glyphs_of((const char *)head.data, (gssize)head.len, TEXT_LINES);
    Lines lines = {g_strsplit(text, "\n", -1), excerpt_count_lines(head),
                   1 + (excerpt ? excerpt->skipped_lines : 0), G_MAXUINT};
    if (excerpt && excerpt->skipped_bytes + (int64_t)head.len < excerpt->size_bytes)
        lines.whole_count = MAX(g_strv_length(lines.lines), 1) - 1;
    return lines;
}

typedef struct {
    const char *rest;
    bool is_cut;
} ExcerptLine;

static ExcerptLine line_at(const Lines *lines, guint index)
{
    return (ExcerptLine){index < lines->count ? lines->lines[index] : "",
                         index >= lines->whole_count};
}

/* Steps over the next word of each, and returns whether they may be the same: a word at a cut may
 * go on in any way. */
static bool take_words(ExcerptLine *a, ExcerptLine *b)
{
    const char *x = a->rest + strspn(a->rest, BLANKS);
    const char *y = b->rest + strspn(b->rest, BLANKS);
    size_t x_bytes = strcspn(x, BLANKS);
    size_t y_bytes = strcspn(y, BLANKS);
    a->rest = x + x_bytes;
    b->rest = y + y_bytes;
    const ExcerptLine *shorter = x_bytes < y_bytes ? a : b;
    return memcmp(x, y, MIN(x_bytes, y_bytes)) == 0 &&
           (x_bytes == y_bytes || (shorter->is_cut && !*shorter->rest));
}

static bool lines_differ(ExcerptLine a, ExcerptLine b)
{
    while (*a.rest || *b.rest)
        if (!take_words(&a, &b))
            return true;
    return false;
}

/* Returns the row of the first word that differs, or else of the line's end. */
static int write_against(Page *half, ExcerptLine line, ExcerptLine other)
{
    int row = -1;
    while (*line.rest) {
        const char *blanks = line.rest;
        const char *word = blanks + strspn(blanks, BLANKS);
        bool is_same = take_words(&line, &other);
        page_quote(half, STYLE_PLAIN, blanks, word - blanks);
        row = is_same || row >= 0 ? row : page_height(half) - 1;
        page_quote(half, is_same ? STYLE_PLAIN : STYLE_BAD | STYLE_EMPHASIS, word,
                   line.rest - word);
    }
    return row >= 0 ? row : page_height(half) - 1;
}

static void write_line_pair(Page *page, const Lines *texts, guint index, GArray *differences)
{
    const ExcerptLine lines[] = {line_at(&texts[0], index), line_at(&texts[1], index)};
    bool differs = lines_differ(lines[0], lines[1]);
    int row = 0;
    g_auto(Halves) halves = halves_of(page);
    for (int side = 0; side < 2; side++) {
        if (index >= texts[side].count)
            continue;
        Page *half = halves.sides[side];
        page_write(half, differs ? STYLE_BAD : STYLE_FAINT, "%c%4" G_GINT64_FORMAT "  ",
                   differs ? '!' : ' ', texts[side].first_number + index);
        half->indent = half->column;
        row = write_against(half, lines[side], lines[1 - side]);
    }
    row += page_height(page);
    if (differs && differences)
        g_array_append_val(differences, row);
    page_beside(page, halves.sides, 2, "│");
}

void excerpt_write_difference(Page *page, const Wire__Excerpt *left, const Wire__Excerpt *right,
                              GArray *differences)
{
    const Lines texts[] = {lines_of(left), lines_of(right)};
    for (guint i = 0; i < MAX(texts[0].count, texts[1].count); i++)
        write_line_pair(page, texts, i, differences);
    g_strfreev(texts[0].lines);
    g_strfreev(texts[1].lines);
    g_auto(Halves) caveats = halves_of(page);
    caveats.sides[0]->indent = caveats.sides[1]->indent = 1;
    write_caveat(caveats.sides[0], left);
    write_caveat(caveats.sides[1], right);
    page_beside(page, caveats.sides, 2, "│");
}
