#include "tester/prepare/pdf_text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A table's row is scaled to this width. */
#define PAGE_COLUMNS 64

/* Distances, as parts of a line's height. */
#define SPACE_GAP 0.12
#define COLUMN_GAP 1.8
#define PARAGRAPH_GAP 0.5
#define INDENT 0.8
#define SCRIPT_HEIGHT 0.85
#define SCRIPT_SHIFT 0.25

typedef struct {
    double left, top, right, bottom;
    char *text;
} Word;

typedef struct {
    GPtrArray *words;   /* On loan. */
    const Word *widest; /* Stands for the line's type, as a script or a tall symbol does not. */
} PdfLine;

typedef struct {
    double left, right;
} Margins;

static double height_of(const Word *word)
{
    return word->bottom - word->top;
}

static double width_of(const Word *word)
{
    return word->right - word->left;
}

static const Word *first_of(const PdfLine *line)
{
    return line->words->pdata[0];
}

static const Word *last_of(const PdfLine *line)
{
    return line->words->pdata[line->words->len - 1];
}

static void word_clear(void *word)
{
    g_free(((Word *)word)->text);
}

static void line_clear(void *line)
{
    g_ptr_array_unref(((PdfLine *)line)->words);
}

static char *unescape(const char *xml)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
    GString *text = g_string_new(xml);
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
        g_string_replace(text, entities[i][0], entities[i][1], 0);
    return g_string_free(text, false);
}

static double fetch_number(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_ascii_strtod(text, NULL);
}

/* Not as XML, which the control characters of a font without Unicode would break. */
static GArray *read_words(const char *page)
{
#define NUMBER "=\"(-?\\d{1,6}\\.\\d*)\""
    g_autoptr(GRegex) regex =
        g_regex_new("<word xMin" NUMBER " yMin" NUMBER " xMax" NUMBER " yMax" NUMBER ">([^<]+)",
                    G_REGEX_RAW, 0, NULL);
    GArray *words = g_array_new(false, false, sizeof(Word));
    g_array_set_clear_func(words, word_clear);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *xml = g_match_info_fetch(match, 5);
        Word word = {fetch_number(match, 1), fetch_number(match, 2), fetch_number(match, 3),
                     fetch_number(match, 4), unescape(xml)};
        g_array_append_val(words, word);
    }
    return words;
}

static int compare_heights(const void *first, const void *second)
{
    const Word *a = first;
    const Word *b = second;
    double below = a->top + a->bottom - b->top - b->bottom;
    return (below > 0) - (below < 0);
}

static int compare_lefts(const void *first, const void *second)
{
    double beyond = (*(const Word *const *)first)->left - (*(const Word *const *)second)->left;
    return (beyond > 0) - (beyond < 0);
}

static bool are_level(const Word *a, const Word *b)
{
    return MIN(a->bottom, b->bottom) - MAX(a->top, b->top) > MIN(height_of(a), height_of(b)) / 3;
}

static GArray *find_lines(GArray *words)
{
    GArray *lines = g_array_new(false, false, sizeof(PdfLine));
    g_array_set_clear_func(lines, line_clear);
    g_array_sort(words, compare_heights);
    PdfLine *line = NULL;
    for (guint i = 0; i < words->len; i++) {
        Word *word = &g_array_index(words, Word, i);
        if (!line || !are_level(line->widest, word)) {
            g_array_append_vals(lines, &(PdfLine){g_ptr_array_new(), word}, 1);
            line = &g_array_index(lines, PdfLine, lines->len - 1);
        }
        g_ptr_array_add(line->words, word);
        line->widest = width_of(word) > width_of(line->widest) ? word : line->widest;
    }
    for (guint i = 0; i < lines->len; i++)
        g_ptr_array_sort(g_array_index(lines, PdfLine, i).words, compare_lefts);
    return lines;
}

/* '^' or '_' for a word in small type above or below the line; else 0. */
static char script_of(const PdfLine *line, const Word *word)
{
    double height = height_of(line->widest);
    if (height_of(word) > SCRIPT_HEIGHT * height)
        return 0;
    if (word->bottom < line->widest->bottom - SCRIPT_SHIFT * height)
        return '^';
    return word->top > line->widest->top + SCRIPT_SHIFT * height ? '_' : 0;
}

static void append_script(GString *text, char script, const char *word)
{
    static const char *const digits[][10] = {{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"},
                                             {"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"}};
    bool is_negative = script == '^' && g_str_has_prefix(word, "−");
    const char *number = word + (is_negative ? strlen("−") : 0);
    if (!*number || number[strspn(number, G_CSET_DIGITS)]) {
        g_string_append_printf(text, g_utf8_strlen(word, -1) > 1 ? "%c(%s)" : "%c%s", script, word);
        return;
    }
    g_string_append(text, is_negative ? "⁻" : "");
    for (; *number; number++)
        g_string_append(text, digits[script == '_'][*number - '0']);
}

static double gap_before(const PdfLine *line, guint index)
{
    const Word *word = line->words->pdata[index];
    return (word->left - ((const Word *)line->words->pdata[index - 1])->right) /
           MAX(height_of(line->widest), 1);
}

static bool is_row(const PdfLine *line)
{
    for (guint i = 1; i < line->words->len; i++)
        if (gap_before(line, i) > COLUMN_GAP)
            return true;
    return false;
}

static void pad_to(GString *text, size_t start, const Word *word, Margins margins)
{
    double column =
        PAGE_COLUMNS * (word->left - margins.left) / MAX(margins.right - margins.left, 1);
    int missing = (int)column - (int)g_utf8_strlen(text->str + start, -1);
    g_string_append_printf(text, "%*s", MAX(missing, text->len > start ? 2 : 0), "");
}

static void append_line(GString *text, const PdfLine *line, Margins margins, bool is_in_table)
{
    size_t start = text->len;
    for (guint i = 0; i < line->words->len; i++) {
        const Word *word = line->words->pdata[i];
        double gap = i ? gap_before(line, i) : 0;
        char script = i && gap < 2 * SPACE_GAP ? script_of(line, word) : 0;
        if (i ? gap > COLUMN_GAP : is_in_table)
            pad_to(text, start, word, margins);
        else if (gap > SPACE_GAP && !script)
            g_string_append_c(text, ' ');
        if (script)
            append_script(text, script, word->text);
        else
            g_string_append(text, word->text);
    }
}

static bool is_item(const PdfLine *line)
{
    return g_regex_match_simple("^([•◦▪*]|\\p{Cc}|\\d{1,2}[.)])$", first_of(line)->text, 0, 0);
}

static bool are_apart(const PdfLine *line, const PdfLine *next)
{
    return next->widest->top - line->widest->bottom > PARAGRAPH_GAP * height_of(line->widest);
}

/* Whether the line ends only because the next one's first word has no room in it. */
static bool runs_on(const PdfLine *line, const PdfLine *next, Margins margins)
{
    double height = height_of(line->widest);
    bool is_indented = first_of(next)->left > first_of(line)->left + INDENT * height;
    return last_of(line)->right + height + width_of(first_of(next)) > margins.right &&
           line->words->len > 2 && !are_apart(line, next) && !is_row(line) && !is_row(next) &&
           !is_item(next) && (!is_indented || is_item(line));
}

static void join_lines(GString *text, const PdfLine *line, const PdfLine *next)
{
    if (g_regex_match_simple("\\p{Ll}-$", last_of(line)->text, 0, 0) &&
        g_unichar_islower(g_utf8_get_char(first_of(next)->text)))
        g_string_truncate(text, text->len - 1);
    else
        g_string_append_c(text, ' ');
}

static Margins margins_of(const GArray *lines)
{
    Margins margins = {G_MAXDOUBLE, -G_MAXDOUBLE};
    for (guint i = 0; i < lines->len; i++) {
        margins.left = MIN(margins.left, first_of(&g_array_index(lines, PdfLine, i))->left);
        margins.right = MAX(margins.right, last_of(&g_array_index(lines, PdfLine, i))->right);
    }
    return margins;
}

static void append_page(GString *text, const char *page)
{
    g_autoptr(GArray) words = read_words(page);
    g_autoptr(GArray) lines = find_lines(words);
    Margins margins = margins_of(lines);
    bool is_in_table = false;
    for (guint i = 0; i < lines->len; i++) {
        const PdfLine *line = &g_array_index(lines, PdfLine, i);
        const PdfLine *next = i + 1 < lines->len ? line + 1 : NULL;
        is_in_table |= is_row(line);
        append_line(text, line, margins, is_in_table);
        bool is_joined = next && runs_on(line, next, margins);
        bool is_end = !next || are_apart(line, next);
        if (is_joined)
            join_lines(text, line, next);
        else
            g_string_append(text, is_end ? "\n\n" : "\n");
        is_in_table &= !is_end && !is_joined;
    }
}

char *pdf_text_from_boxes(const char *boxes)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) pages = g_strsplit(boxes, "<page ", -1);
    for (size_t i = 0; pages[i]; i++)
        append_page(text, pages[i]);
    return g_string_free(text, false);
}
