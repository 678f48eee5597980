#include "console/ui/panes/excerpt.h"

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

void excerpt_write_source(Page *page, const Wire__Source *source)
{
    const char *text = (const char *)source->content.data;
    size_t left_bytes = source->content.len;
    for (int number = 1; left_bytes > 0; number++) {
        const char *end = memchr(text, '\n', left_bytes);
        size_t line_bytes = end ? (size_t)(end - text) + 1 : left_bytes;
        page->indent = 0;
        page_write(page, STYLE_FAINT, "%*d  ", NUMBER_COLUMNS - 2, number);
        page->indent = page->column;
        page_quote(page, STYLE_PLAIN, text, (gssize)line_bytes);
        text += line_bytes;
        left_bytes -= line_bytes;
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
    if (!excerpt_is_whole(excerpt))
        page_write(page, STYLE_WAITING, "(the first %s of %s)\n",
                   format_size((int64_t)excerpt->head.len).text,
                   format_size(excerpt->size_bytes).text);
    else if (head_of(excerpt).len == 0)
        page_write(page, STYLE_FAINT, "(empty)\n");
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
    bool is_whole;
} Lines;

static Lines lines_of(const Wire__Excerpt *excerpt)
{
    ProtobufCBinaryData head = head_of(excerpt);
    g_autofree char *text = glyphs_of((const char *)head.data, (gssize)head.len, TEXT_LINES);
    return (Lines){g_strsplit(text, "\n", -1), excerpt_count_lines(head),
                   excerpt_is_whole(excerpt)};
}

/* NULL where the excerpt was cut, so that nothing is known. */
static const char *whole_line(const Lines *lines, guint index)
{
    if (!lines->is_whole && index + 1 >= lines->count)
        return NULL;
    return index < lines->count ? lines->lines[index] : "";
}

/* Steps over the next word of each, and returns whether they are the same. */
static bool take_words(const char **a, const char **b)
{
    const char *x = *a + strspn(*a, BLANKS);
    const char *y = *b + strspn(*b, BLANKS);
    *a = x + strcspn(x, BLANKS);
    *b = y + strcspn(y, BLANKS);
    return *a - x == *b - y && memcmp(x, y, *a - x) == 0;
}

static bool lines_differ(const char *a, const char *b)
{
    while (a && b && (*a || *b))
        if (!take_words(&a, &b))
            return true;
    return false;
}

static void write_against(Page *half, const char *line, const char *other)
{
    while (*line) {
        const char *blanks = line;
        const char *word = line + strspn(line, BLANKS);
        bool is_same = take_words(&line, &other);
        page_quote(half, STYLE_PLAIN, blanks, word - blanks);
        page_quote(half, is_same ? STYLE_PLAIN : STYLE_BAD | STYLE_EMPHASIS, word, line - word);
    }
}

/* Returns whether the two differ. */
static bool write_line_pair(Page *page, const Lines *texts, guint index)
{
    bool differs = lines_differ(whole_line(&texts[0], index), whole_line(&texts[1], index));
    g_auto(Halves) halves = halves_of(page);
    for (int side = 0; side < 2; side++) {
        if (index >= texts[side].count)
            continue;
        Page *half = halves.sides[side];
        const char *line = texts[side].lines[index];
        page_write(half, differs ? STYLE_BAD : STYLE_FAINT, "%c%4u  ", differs ? '!' : ' ',
                   index + 1);
        half->indent = half->column;
        write_against(half, line, differs ? whole_line(&texts[1 - side], index) : line);
    }
    page_beside(page, halves.sides, 2, "│");
    return differs;
}

int excerpt_write_difference(Page *page, const Wire__Excerpt *left, const Wire__Excerpt *right)
{
    const Lines texts[] = {lines_of(left), lines_of(right)};
    int first_difference = -1;
    for (guint i = 0; i < MAX(texts[0].count, texts[1].count); i++) {
        int line = page_height(page);
        if (write_line_pair(page, texts, i) && first_difference < 0)
            first_difference = line;
    }
    g_strfreev(texts[0].lines);
    g_strfreev(texts[1].lines);
    g_auto(Halves) caveats = halves_of(page);
    caveats.sides[0]->indent = caveats.sides[1]->indent = 1;
    write_caveat(caveats.sides[0], left);
    write_caveat(caveats.sides[1], right);
    page_beside(page, caveats.sides, 2, "│");
    return first_difference;
}
