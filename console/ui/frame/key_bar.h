/* The bottom line: as many of the labelled keys as fit. */
#pragma once

#include "console/ui/frame/view.h"

void key_bar_draw(const View *view, Area line);
