/* Problem packages. A reader runs nothing, and reports every mistake that it finds. */
#pragma once

#include "shared/base/findings.h"
#include "shared/package/verify_data.h"

/* Whether the path looks like a package of a known format, sound or not. */
bool package_is_at(const char *path);

/* The name of its folder, or of its zip without the ending. Caller frees. */
char *package_id(const char *path);

/* NULL if the package has a mistake. Each program's language is chosen from the list. The time
 * limit may be 0, since a contest or a command line may still give one. */
Problem *package_load(const char *path, const GPtrArray *languages, Findings *findings);
/* The same, but it gives all that could be read in spite of mistakes; NULL only if the path is no
 * package. The verify data may be NULL, or is filled in for `agon verify`. */
Problem *package_read(const char *path, const GPtrArray *languages, VerifyData *verify_data,
                      Findings *findings);

/* A program from files and folders of files, with its language guessed. Paths end with NULL. */
Program *package_load_program(const char *name, const char *const *paths,
                              const GPtrArray *languages, GError **error);
