#include "console/ui/frame/key_bar.h"

#include "console/ui/frame/keymap.h"

#define GAP_COLUMNS 2

/* With the gap after it; 0 for a key that is not on the bar. */
static int key_width(const Binding *binding, const View *view)
{
    const char *label = binding_label(binding, view);
    return label ? glyphs_width(binding_name(binding).text) + 1 + glyphs_width(label) + GAP_COLUMNS
                 : 0;
}

static int table_width(const Binding *binding, const View *view)
{
    int width = 0;
    for (; binding->press; binding++)
        width += key_width(binding, view);
    return width;
}

static int vital_width(const Binding *keys, const View *view)
{
    int width = 0;
    size_t count = view->kind->problem ? view->app->suite->vital_key_count : 0;
    for (size_t i = 0; i < count && keys[i].press; i++)
        width += key_width(&keys[i], view);
    return width;
}

/* Draws those that fit and leave the reserve free. */
static void draw_table(const Binding *binding, const View *view, Area *line, int reserve)
{
    for (; binding->press; binding++) {
        int width = key_width(binding, view);
        if (width == 0 || width > line->width - reserve)
            continue;
        area_put(line, STYLE_KEY | STYLE_STRONG, "%s", binding_name(binding).text);
        area_put(line, STYLE_PLAIN, " %s", binding_label(binding, view));
        area_take_left(line, GAP_COLUMNS);
    }
}

void key_bar_draw(const View *view, Area line)
{
    Keymap keymap = keymap_of(view);
    line.width += GAP_COLUMNS; /* Nothing is drawn in the last key's gap. */
    Area right = area_take_right(&line, table_width(keymap.layers[KEYS_OF_FRAME], view));
    draw_table(keymap.layers[KEYS_OF_FRAME], view, &right, 0);
    int reserve = table_width(keymap.layers[KEYS_OF_SCREENS], view);
    draw_table(keymap.layers[KEYS_OF_VIEW], view, &line,
               reserve + vital_width(keymap.layers[KEYS_OF_SUITE], view));
    draw_table(keymap.layers[KEYS_OF_SUITE], view, &line, reserve);
    draw_table(keymap.layers[KEYS_OF_SCREENS], view, &line, 0);
}
