/* The list of the keys that work in a view. */
#pragma once

#include "console/ui/frame/view.h"

void help_toggle(View *view);
