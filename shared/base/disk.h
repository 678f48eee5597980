/* What a folder lies on. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { DISK_LOCAL, DISK_IN_MEMORY, DISK_ON_NETWORK, DISK_FAT } DiskKind;

typedef struct {
    DiskKind kind;
    int64_t free_bytes;
} Disk;

bool disk_survey(const char *path, Disk *out, GError **error);
