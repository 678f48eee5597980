#include "console/ui/canvas.h"

Canvas *canvas_new(int width, int height)
{
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){width, height, g_new(Spot, (size_t)(width * height))};
    for (int i = 0; i < width * height; i++)
        canvas->spots[i] = (Spot){.characters = {' '}};
    return canvas;
}

void canvas_free(Canvas *canvas)
{
    g_free(canvas->spots);
    g_free(canvas);
}

Spot *canvas_spot(const Canvas *canvas, int x, int y)
{
    return &canvas->spots[y * canvas->width + x];
}

Area canvas_area(Canvas *canvas)
{
    return (Area){canvas, 0, 0, canvas->width, canvas->height};
}

Area area_take_top(Area *area, int rows)
{
    Area piece = *area;
    piece.height = CLAMP(rows, 0, area->height);
    area->y += piece.height;
    area->height -= piece.height;
    return piece;
}

Area area_take_bottom(Area *area, int rows)
{
    Area piece = *area;
    *area = area_take_top(&piece, piece.height - rows);
    return piece;
}

Area area_take_left(Area *area, int columns)
{
    Area piece = *area;
    piece.width = CLAMP(columns, 0, area->width);
    area->x += piece.width;
    area->width -= piece.width;
    return piece;
}

Area area_take_right(Area *area, int columns)
{
    Area piece = *area;
    *area = area_take_left(&piece, piece.width - columns);
    return piece;
}

Area area_inset(Area area, int columns)
{
    area_take_left(&area, columns);
    area_take_right(&area, columns);
    return area;
}

static void add_mark(const Area *line, gunichar mark)
{
    int x = line->x - 1;
    if (x > 0 && !canvas_spot(line->canvas, x, line->y)->characters[0])
        x--;
    for (int i = 1; x >= 0 && i < SPOT_CHARACTERS; i++) {
        gunichar *place = &canvas_spot(line->canvas, x, line->y)->characters[i];
        if (!*place) {
            *place = mark;
            return;
        }
    }
}

void area_put_glyph(Area *line, Style style, gunichar glyph)
{
    int width = text_char_width(glyph);
    Area place = area_take_left(line, width);
    if (place.height == 0 || place.width < width)
        return;
    if (width == 0)
        add_mark(line, glyph);
    for (int i = 0; i < width; i++)
        *canvas_spot(line->canvas, place.x + i, place.y) = (Spot){{i == 0 ? glyph : 0}, style};
}

void area_put(Area *line, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    g_autofree char *shown = glyphs_of(text, -1, TEXT_ONE_LINE);
    bool is_cut = text_width(shown) > line->width;
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        gunichar glyph = g_utf8_get_char(at);
        if (text_char_width(glyph) > line->width - is_cut)
            break;
        area_put_glyph(line, style, glyph);
    }
    if (is_cut)
        area_put_glyph(line, style, glyphs_ellipsis());
}

void area_put_right(Area *line, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    Area place = area_take_right(line, glyphs_width(text));
    area_put(&place, style, "%s", text);
}

static void draw_line(Area line, Style title_style, const char *title)
{
    if (*title) {
        area_put(&line, STYLE_FAINT, "─ ");
        area_put(&line, title_style, "%s ", title);
    }
    while (line.width > 0)
        area_put(&line, STYLE_FAINT, "─");
}

void area_rule(Area *area, Style style, const char *format, ...)
{
    g_autofree char *title = FORMATTED(format);
    draw_line(area_take_top(area, 1), style | STYLE_STRONG, title);
}

void area_plain_rule(Area *area)
{
    draw_line(area_take_top(area, 1), STYLE_PLAIN, "");
}

/* Returns what lies between the two. */
static Area draw_ends(Area line, const char *left, const char *right)
{
    area_put(&line, STYLE_FAINT, "%s", left);
    area_put_right(&line, STYLE_FAINT, "%s", right);
    return line;
}

Area area_box(Area area, const char *title)
{
    draw_line(draw_ends(area_take_top(&area, 1), "┌", "┐"), STYLE_STRONG, title);
    draw_line(draw_ends(area_take_bottom(&area, 1), "└", "┘"), STYLE_PLAIN, "");
    for (Area rest = area; rest.height > 0;)
        draw_ends(area_take_top(&rest, 1), "│", "│");
    return area_inset(area, 2);
}

void area_select(Area line)
{
    /* Reversed colours would make a patchwork of the bar; the signs still carry the meaning. */
    for (int x = 0; line.height > 0 && x < line.width; x++) {
        Spot *spot = canvas_spot(line.canvas, line.x + x, line.y);
        spot->style = (spot->style & STYLE_STRONG) | STYLE_SELECTED;
    }
}
