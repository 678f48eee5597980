/* Where a program starts: the {entry} of its language's commands. */
#pragma once

#include "tester/compile/sources.h"

/* Looks at the sources' names, or in the folder that the compiler left. The jury's file or class
 * comes first, if it has one of the usual names. Otherwise it is the one that the author would
 * start by hand. NULL, with a message for the author, if that leaves none or several. Caller frees.
 */
char *entry_find(EntryRule rule, const Sources *sources, const char *compiled_dir, GError **error);
