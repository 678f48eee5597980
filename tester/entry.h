/* Where a program starts: the {entry} of its language's commands. */
#pragma once

#include "shared/problem/language.h"
#include "shared/problem/problem.h"

/* Looks at the sources' names, or in the folder that the compiler left. Where several could start
 * the program, it takes the one called grader, else main, else the only one that is not the
 * jury's, else the one named like the author's only source. `include` has the jury's files, or is
 * NULL. NULL, with a message for the author, if that leaves none or several. Caller frees. */
char *entry_find(EntryRule rule, char *const *source_names, const Program *include,
                 const char *compiled_dir, GError **error);
