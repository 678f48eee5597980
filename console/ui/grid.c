#include "console/ui/grid.h"

#define GAP "  "
#define GAP_COLUMNS ((int)sizeof GAP - 1)

typedef struct {
    char *text;
    Style style;
} GridCell;

struct Grid {
    const Column *columns;
    guint column_count;
    bool has_heading;
    GArray *entries; /* Row by row, the heading first. */
};

static void entry_clear(void *entry)
{
    g_free(((GridCell *)entry)->text);
}

Grid *grid_new(const Column *columns)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){.columns = columns, .entries = g_array_new(false, false, sizeof(GridCell))};
    g_array_set_clear_func(grid->entries, entry_clear);
    for (; columns->title; columns++) {
        grid->column_count++;
        grid->has_heading |= *columns->title != '\0';
        grid_add(grid, STYLE_FAINT, "%s", *columns->title ? _(columns->title) : "");
    }
    return grid;
}

void grid_free(Grid *grid)
{
    g_array_unref(grid->entries);
    g_free(grid);
}

void grid_add(Grid *grid, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    GridCell entry = {g_strdelimit(g_steal_pointer(&text), "\n\t", ' '), style};
    g_array_append_val(grid->entries, entry);
}

void grid_add_phrase(Grid *grid, Phrase phrase)
{
    grid_add(grid, (Style)phrase.tone, "%c %s", tone_sign(phrase.tone), phrase.text);
}

void grid_skip(Grid *grid)
{
    grid_add(grid, STYLE_PLAIN, "%s", "");
}

int grid_heading_height(const Grid *grid)
{
    return grid->has_heading;
}

static const GridCell *entry_at(const Grid *grid, guint index)
{
    return &g_array_index(grid->entries, GridCell, index);
}

static int least_width(const Grid *grid, guint column)
{
    int width = grid->columns[column].width;
    if (grid->columns[column].most_width)
        return width;
    for (guint i = column; i < grid->entries->len; i += grid->column_count)
        width = MAX(width, glyphs_width(entry_at(grid, i)->text));
    return width;
}

/* The columns of names take turns at what is spare. */
static void share_out(const Grid *grid, int *widths, int spare)
{
    for (int before = 0; spare != before;) {
        before = spare;
        for (guint i = 0; i < grid->column_count && spare > 0; i++) {
            if (widths[i] > 0 && widths[i] < grid->columns[i].most_width) {
                widths[i]++;
                spare--;
            }
        }
    }
}

/* A width of 0 leaves the column out. */
static int *fit_columns(const Grid *grid, int room)
{
    int *widths = g_new(int, grid->column_count);
    int spare = room + GAP_COLUMNS;
    for (guint i = 0; i < grid->column_count; i++) {
        widths[i] = least_width(grid, i);
        spare -= widths[i] ? widths[i] + GAP_COLUMNS : 0;
    }
    for (guint i = grid->column_count; spare < 0 && i-- > 0;) {
        if (grid->columns[i].is_optional && widths[i]) {
            spare += widths[i] + GAP_COLUMNS;
            widths[i] = 0;
        }
    }
    share_out(grid, widths, spare);
    return widths;
}

static Page *lay_out_entry(const GridCell *entry, const Column *column, int width)
{
    Page *page = page_new(width);
    if (column->alignment == ALIGN_RIGHT)
        page_skip_to(page, width - glyphs_width(entry->text));
    page_write_cut(page, entry->style, "%s", entry->text);
    return page;
}

void grid_write(const Grid *grid, Page *page)
{
    g_autofree int *widths = fit_columns(grid, page->width - page->indent);
    guint count = grid->column_count;
    for (guint row = grid->has_heading ? 0 : count; row < grid->entries->len; row += count) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
        for (guint i = 0; i < count; i++)
            if (widths[i] > 0)
                g_ptr_array_add(
                    cells, lay_out_entry(entry_at(grid, row + i), &grid->columns[i], widths[i]));
        page_beside(page, (Page **)cells->pdata, cells->len, GAP);
    }
}
