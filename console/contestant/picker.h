/* Finding files in any folder. */
#pragma once

#include "console/ui/frame/view.h"

typedef void (*PickFunc)(View *asker, char **paths); /* At least one, and then NULL. */
void picker_open(View *asker, PickFunc on_pick);

extern const ViewKind picker_view;
