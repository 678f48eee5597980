/* What the hall sees: tall rows around the team whose turn it is, and what is happening to it. */
#pragma once

#include "console/resolver/ceremony.h"
#include "console/ui/canvas.h"

/* The final standings start at the position `scroll`. */
void picture_draw(const Model *truth, const Ceremony *ceremony, int scroll, Area area);
