/* Zipped packages. Each is unpacked once into the user's cache, under its digest. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether it is a file that is named like a zip, or is one with a package's files in it. */
bool zip_file_is_package(const char *path);

/* Its name without the ending; the name itself if it has none of a zip. Caller frees. */
char *zip_file_stem(const char *name);

/* The folder with its contents, past any folders that only wrap them. NULL if it is damaged, too
 * large, or reaches outside itself. Caller frees. */
char *zip_file_unpack(const char *path, GError **error);
