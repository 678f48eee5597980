/* The `constants` of problem.yaml, which a package's files mention as {{name}} or {{name.variant}}.
 */
#pragma once

#include "shared/package/reader.h"

typedef GHashTable Constants; /* Each value by its name. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Constants, g_hash_table_unref)

Constants *constants_read(const Reader *reader); /* Never NULL. */

/* Replaces the files that mention any with filled-in copies. */
void constants_fill_program(Constants *constants, const Reader *reader, Program *program);
/* The same for all of the problem's programs and solutions, and its statements. */
void constants_fill_problem(Constants *constants, const Reader *reader);

/* As reader_yaml, of the filled-in text. */
Document *constants_yaml(Constants *constants, const Reader *reader, const char *name);
