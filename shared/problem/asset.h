/* A file that judging needs: a test, a source, a checker. */
#pragma once

#include "shared/base/digest.h"

#include <stdint.h>

typedef struct {
    char *name; /* What a program sees it as; it may have folders before it. */
    char *path; /* Where it is on this machine, or NULL if only its digest is known. */
    Digest digest;
    int64_t size_bytes;
} Asset;

Asset *asset_new(const char *name, const char *path);
/* For a file that a reader makes up. It is kept in the user's cache, under its digest. */
Asset *asset_from_bytes(const char *name, const void *data, size_t size_bytes, GError **error);
Asset *asset_copy(const Asset *asset, const char *name);
void asset_free(Asset *asset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Asset, asset_free)

/* A folder that keeps files by digest. Their names come from the digest and a secret of the folder.
 * With Landlock alone a job can tell whether a path exists, so under plain digests it could ask
 * whether its guess is the answer of a test. */
#define ASSET_SALT_NAME ".salt"
bool asset_folder_make(const char *folder, GError **error);
char *asset_folder_path(const char *folder, const Digest *digest); /* Caller frees. */

GPtrArray *asset_list_new(void);
const Asset *asset_list_find(const GPtrArray *assets, const char *name); /* Or NULL. */
/* Adds a copy, in place of any that has its name. */
void asset_list_put(GPtrArray *assets, const Asset *asset);

/* Whether a name that someone else chose stays inside the folder that it is used in. */
bool asset_name_is_safe(const char *name);
