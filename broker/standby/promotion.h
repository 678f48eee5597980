/* Turning a copy into the contest itself. */
#pragma once

#include "shared/base/files.h"

/* Stops the standby that writes the folder, unless its broker still answers. Then raises the epoch,
 * skips a block of run numbers, and takes the copy's mark away. */
bool promotion_make(const char *path, GError **error);

/* A scratch copy of the copy, ready to be served. It has a contest id of its own, so no console
 * hands it a run, and no other broker takes its receipts or its notices. */
TemporaryFolder *promotion_make_trial(const char *path, GError **error);
