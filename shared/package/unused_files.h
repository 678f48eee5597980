/* Files that a plain or ICPC package has, and that its reader would pass over in silence. */
#pragma once

#include "shared/package/reader.h"

/* Whether the package has a file that only a format which Agon does not read has. */
bool unused_files_mark_other_format(const Reader *reader);

/* Reports a file that belongs to such a format, by the format's name. False if there is none. */
bool unused_files_refuse_other_format(const Reader *reader);

/* Names each file that looks meant for judging and that the problem does not use. Call it once the
 * programs, tests and groups are read. `own_folders` is a pattern for the folders whose contents
 * the format's reader reports itself, or NULL. */
void unused_files_report(const Reader *reader, const char *own_folders);
