/* A grid that screens paint and the terminal shows. It clips, counts in columns, and takes text
 * only through glyphs.h. Layout is done by cutting pieces off an Area. */
#pragma once

#include "console/client/words.h"
#include "console/ui/glyphs.h"

/* At most one meaning, which the terminal turns into a colour, and any of the flags. */
typedef uint8_t Style;
enum {
    STYLE_PLAIN = TONE_PLAIN,
    STYLE_GOOD = TONE_GOOD,
    STYLE_BAD = TONE_BAD,
    STYLE_WAITING = TONE_WAITING,
    STYLE_ODD = TONE_ODD,
    STYLE_PARTLY = TONE_PARTLY,
    STYLE_KEY,
    STYLE_MEANINGS = 0x07,

    STYLE_STRONG = 1 << 3,
    STYLE_FAINT = 1 << 4,
    STYLE_EMPHASIS = 1 << 5,
    STYLE_SELECTED = 1 << 6,
    STYLE_CURSOR = 1 << 7, /* The terminal's cursor stands here. */
};

#define SPOT_CHARACTERS 4

typedef struct {
    /* A character and its combining marks. The right half of a wide character has none. */
    gunichar characters[SPOT_CHARACTERS];
    Style style;
} Spot;

typedef struct {
    int width;
    int height;
    Spot *spots;
} Canvas;

Canvas *canvas_new(int width, int height); /* Blank. */
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)
Spot *canvas_spot(const Canvas *canvas, int x, int y);

typedef struct {
    Canvas *canvas;
    int x, y;
    int width, height;
} Area;

Area canvas_area(Canvas *canvas);

/* Each cuts a piece off and returns it; the piece is smaller than asked if the area is. */
Area area_take_top(Area *area, int rows);
Area area_take_bottom(Area *area, int rows);
Area area_take_left(Area *area, int columns);
Area area_take_right(Area *area, int columns);
Area area_inset(Area area, int columns); /* Without a margin on either side. */

/* These write on the area's first row, and cut off the columns that they used. A text that does
 * not fit ends in an ellipsis. */
void area_put(Area *line, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void area_put_right(Area *line, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void area_put_glyph(Area *line, Style style, gunichar glyph); /* From glyphs_of. */

/* Cuts off the top row for a line across it, with a title unless that is empty. */
void area_rule(Area *area, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void area_plain_rule(Area *area);

Area area_box(Area area, const char *title); /* Returns the inside. */
void area_select(Area line);
