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
void asset_free(Asset *asset);
GPtrArray *asset_list_new(void);

/* Whether a name that someone else chose stays inside the folder that it is used in. */
bool asset_name_is_safe(const char *name);
