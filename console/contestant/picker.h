/* Finding a file in any folder. */
#pragma once

#include "console/ui/frame/view.h"

typedef void (*PickFunc)(View *asker, const char *path);
void picker_open(View *asker, PickFunc on_pick);

extern const ViewKind picker_view;
