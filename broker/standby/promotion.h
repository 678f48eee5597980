/* Turning a copy into the contest itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Stops the standby that writes the folder, unless its broker still answers. Then raises the epoch,
 * skips a block of run numbers, and takes the copy's mark away. */
bool promotion_make(const char *path, GError **error);
