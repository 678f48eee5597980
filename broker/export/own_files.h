/* Keeps what a command writes away from the files that make up a contest. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Refuses a path that is, or lies in, the settings, the roster, a problem or state/. That holds for
 * the contest in this folder, which may be NULL, and for any contest in whose folder the path lies.
 * Links are followed on both sides, and the path need not exist. */
bool own_files_check_output(const char *contest, const char *path, GError **error);
