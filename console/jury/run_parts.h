/* The files that a run can be saved as, the same from a screen and from a shell. */
#pragma once

#include "console/client/download.h"

typedef struct {
    Wire__Asset asset;
    GBytes *content; /* NULL for a test's file, which is fetched. */
} RunPart;

/* RunPart. `previous` is the team's run before this one, or NULL. */
GPtrArray *run_parts_new(const Wire__RunDetail *detail, const Wire__RunDetail *previous);

/* It is done at once, unless the part has to be fetched. */
Download *run_part_begin(const RunPart *part, const char *folder, GError **error);

char *run_parts_folder(uint32_t run); /* Caller frees. */
