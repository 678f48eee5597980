/* The links of a copy. A FAT stick can have none, so there they wait in a list in state/. They are
 * made when the copy is promoted on another disk, and a backup of the copy has them too. */
#pragma once

#include "shared/wire/message.h"

/* Makes the baseline's links in the folder, or lists them there if its disk has no links. */
bool links_place(const char *folder, const Wire__Baseline *baseline, GError **error);

/* Appends those that the folder has only in its list. */
void links_add_listed(const char *folder, Arena *arena, Wire__Baseline *baseline);

/* Makes those that are only in the list, and removes it. */
bool links_restore(const char *folder, GError **error);
