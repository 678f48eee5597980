/* What the reruns of a run came to, set the same on a screen and in a shell. */
#pragma once

#include "console/ui/page.h"

void spread_write(Page *page, const Wire__Spread *spread);
