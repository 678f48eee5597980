/* A copy of some of Agon's programs that runs from any path, on a machine that has only glibc.
 * It has no links, and anyone may read it. Each function adds to the folder `root`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool bundle_add_program(const char *root, const char *name,
                        GError **error); /* With its libraries. */
bool bundle_add_terminals(const char *root, GError **error);

/* A file or a whole folder, to a path within the bundle. */
bool bundle_add(const char *root, const char *name, const char *source, GError **error);

/* The same for one of this installation's, such as "share/locale", which keeps its place. */
bool bundle_add_installed(const char *root, const char *name, GError **error);

bool bundle_add_text(const char *root, const char *name, const char *text, GError **error);
