/* A key that was pressed: a Unicode character, or one of these. */
#pragma once

#include "shared/base/units.h"

#include <glib.h>

typedef gunichar Press;
enum {
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_TAB,
    PRESS_BACK_TAB,
    PRESS_ENTER,
    PRESS_ESCAPE,
    PRESS_BACKSPACE,
    PRESS_DELETE,
    PRESS_ERASE_LINE,
    PRESS_NEW_LINE,
    PRESS_HELP,
    PRESS_INTERRUPT,
    PRESS_LIMIT,
};

bool press_is_character(Press press);
Figure press_name(Press press); /* "s", "Enter", "←" */

/* Keys that steer come in groups, led by Up, Left, Tab and 1. Any other key leads itself. */
Press press_group_leader(Press press);

/* -1 for the first key of a pair such as Left and Right, else 1. */
int press_direction(Press press);

/* Where a key from PRESS_UP to PRESS_END takes a position between 0 and `last`. */
int press_move(Press press, int position, int last, int page_length);
