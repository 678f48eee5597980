/* The files that a job finds in its work folder. */
#pragma once

#include <glib.h>

/* Both hold Asset. Lends the seeds each file whose place none of them has taken. */
void seeds_add_missing(GPtrArray *seeds, const GPtrArray *files);
