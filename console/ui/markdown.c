#include "console/ui/markdown.h"

#include "console/ui/tex.h"

#include <md4c.h>
#include <string.h>

#define CELL_GAP "   "
#define MIN_CELL_COLUMNS 4

/* What an open block or span has changed, to be put back when it closes. */
typedef struct {
    int indent;
    Style style;
    bool is_numbered;
    unsigned next_number;
} Level;

typedef struct {
    Page *page;
    Page *target; /* The page, or a table's cell. */
    Style style;
    GArray *levels;
    bool follows_bullet; /* The next block belongs on the bullet's line. */
    bool is_in_code_block;
    GString *formula; /* While one is open. */
    GPtrArray *cells; /* Page: those of the open table, each one long line. */
    guint table_columns;
} Setter;

static Level *level_above(const Setter *setter, guint steps)
{
    return &g_array_index(setter->levels, Level, setter->levels->len - 1 - steps);
}

static void open_level(Setter *setter)
{
    Level level = {.indent = setter->page->indent, .style = setter->style};
    g_array_append_val(setter->levels, level);
}

static void close_level(Setter *setter)
{
    setter->page->indent = level_above(setter, 0)->indent;
    setter->style = level_above(setter, 0)->style;
    g_array_set_size(setter->levels, setter->levels->len - 1);
}

static void begin_block(Setter *setter)
{
    if (!setter->follows_bullet)
        page_gap(setter->page);
}

static void begin_item(Setter *setter)
{
    Level *list = level_above(setter, 1);
    page_break(setter->page);
    if (list->is_numbered)
        page_write(setter->page, STYLE_PLAIN, "%u. ", list->next_number++);
    else
        page_write(setter->page, STYLE_PLAIN, "• ");
    setter->page->indent = setter->page->column;
    setter->follows_bullet = true;
}

static void begin_list(Setter *setter, const MD_BLOCK_OL_DETAIL *numbering)
{
    bool is_outermost = setter->levels->len <= 2;
    if (is_outermost)
        page_gap(setter->page);
    level_above(setter, 0)->is_numbered = numbering != NULL;
    level_above(setter, 0)->next_number = numbering ? numbering->start : 0;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Setter *setter = data;
    open_level(setter);
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
        begin_list(setter, type == MD_BLOCK_OL ? detail : NULL);
    } else if (type == MD_BLOCK_LI) {
        begin_item(setter);
    } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        setter->target = page_new(G_MAXINT);
        g_ptr_array_add(setter->cells, setter->target);
    } else {
        begin_block(setter);
    }
    if (type == MD_BLOCK_H || type == MD_BLOCK_TH)
        setter->style |= STYLE_STRONG;
    if (type == MD_BLOCK_QUOTE || type == MD_BLOCK_CODE)
        setter->page->indent += 2;
    if (type == MD_BLOCK_TABLE)
        setter->table_columns = ((MD_BLOCK_TABLE_DETAIL *)detail)->col_count;
    if (type == MD_BLOCK_HR)
        page_repeat(setter->page, STYLE_FAINT, "─", setter->page->width - setter->page->indent);
    setter->is_in_code_block = type == MD_BLOCK_CODE;
    return 0;
}

/* Each column as wide as its text, but the widest are narrowed until the table fits. */
static int *fit_table(const Setter *setter)
{
    guint count = setter->table_columns;
    int *widths = g_new0(int, count);
    for (guint i = 0; i < setter->cells->len; i++)
        widths[i % count] = MAX(widths[i % count], ((Page *)setter->cells->pdata[i])->column);
    int room = setter->page->width - setter->page->indent - (int)((count - 1) * strlen(CELL_GAP));
    for (int most = room; most >= MIN_CELL_COLUMNS; most--) {
        int total = 0;
        for (guint i = 0; i < count; i++)
            total += widths[i] = MIN(widths[i], most);
        if (total <= room)
            break;
    }
    return widths;
}

static void write_table(Setter *setter)
{
    g_autofree int *widths = fit_table(setter);
    guint count = setter->table_columns;
    for (guint first = 0; first + count <= setter->cells->len; first += count) {
        g_autoptr(GPtrArray) row = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
        for (guint i = 0; i < count; i++) {
            g_ptr_array_add(row, page_new(widths[i]));
            page_rewrap(row->pdata[i], setter->cells->pdata[first + i]);
        }
        page_beside(setter->page, (Page **)row->pdata, count, CELL_GAP);
    }
    g_ptr_array_set_size(setter->cells, 0);
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Setter *setter = data;
    setter->target = setter->page;
    if (type == MD_BLOCK_TABLE)
        write_table(setter);
    page_break(setter->page);
    setter->follows_bullet = setter->is_in_code_block = false;
    close_level(setter);
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    Setter *setter = data;
    open_level(setter);
    if (type == MD_SPAN_STRONG)
        setter->style |= STYLE_STRONG;
    else if (type == MD_SPAN_EM)
        setter->style |= STYLE_EMPHASIS;
    else if (type == MD_SPAN_CODE)
        setter->style |= STYLE_KEY;
    else if (type == MD_SPAN_IMG)
        page_write(setter->target, STYLE_FAINT, _("[Picture: "));
    else if (type == MD_SPAN_LATEXMATH || type == MD_SPAN_LATEXMATH_DISPLAY)
        setter->formula = g_string_new(NULL);
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data)
{
    Setter *setter = data;
    if (setter->formula) {
        g_autoptr(GString) formula = g_steal_pointer(&setter->formula);
        g_autofree char *text = tex_to_text(formula->str);
        page_write(setter->target, setter->style, "%s", g_strstrip(text));
    }
    if (type == MD_SPAN_IMG)
        page_write(setter->target, STYLE_FAINT, "]");
    close_level(setter);
    return 0;
}

/* md4c finds entities but leaves their meaning to us. One that is not known stays as written. */
static char *decode_entity(const char *entity)
{
    static const char *const names[][2] = {
        {"&lt;", "<"},     {"&gt;", ">"},        {"&amp;", "&"},   {"&quot;", "\""},
        {"&le;", "≤"},     {"&ge;", "≥"},        {"&ne;", "≠"},    {"&times;", "×"},
        {"&middot;", "·"}, {"&hellip;", "…"},    {"&ndash;", "–"}, {"&mdash;", "—"},
        {"&minus;", "−"},  {"&nbsp;", "\u00a0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(entity, names[i][0]) == 0)
            return g_strdup(names[i][1]);
    bool is_hex = g_ascii_tolower(entity[2]) == 'x';
    gunichar code = (gunichar)g_ascii_strtoull(entity + 2 + is_hex, NULL, is_hex ? 16 : 10);
    bool is_number = entity[1] == '#' && code && g_unichar_validate(code);
    return is_number ? g_ucs4_to_utf8(&code, 1, NULL, NULL, NULL) : g_strdup(entity);
}

static int take_text(MD_TEXTTYPE type, const char *text, MD_SIZE size_bytes, void *data)
{
    Setter *setter = data;
    g_autofree char *piece = g_strndup(text, size_bytes);
    g_autofree char *entity = type == MD_TEXT_ENTITY ? decode_entity(piece) : NULL;
    setter->follows_bullet = false;
    if (setter->formula)
        g_string_append(setter->formula, piece);
    else if (setter->is_in_code_block)
        page_quote(setter->target, setter->style, piece, -1);
    else if (type == MD_TEXT_SOFTBR)
        page_write(setter->target, setter->style, " ");
    else
        page_write(setter->target, setter->style, "%s", entity ? entity : piece);
    return 0;
}

static const char *skip_title(const char *markdown, const char *title)
{
    const char *heading = markdown + strspn(markdown, "# \n");
    size_t length = strcspn(heading, "\r\n");
    bool is_title =
        heading > markdown && length == strlen(title) && g_str_has_prefix(heading, title);
    return is_title ? heading + length : markdown;
}

void markdown_write(Page *page, const char *markdown, const char *title)
{
    /* Without HTML, the "<b and c>" of "a<b and c>d" stays text. */
    const MD_PARSER parser = {
        .flags =
            MD_FLAG_TABLES | MD_FLAG_LATEXMATHSPANS | MD_FLAG_NOHTML | MD_FLAG_COLLAPSEWHITESPACE,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = take_text,
    };
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(Level));
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    Setter setter = {.page = page, .target = page, .levels = levels, .cells = cells};
    markdown = skip_title(markdown, title);
    md_parse(markdown, (MD_SIZE)strlen(markdown), &parser, &setter);
}
