/* The one list of what every job may read, from which both layers are built. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/identity.h"

typedef struct {
    char *path;
    char *target; /* NULL unless it is a symbolic link, which grants nothing by itself. */
    int fd;       /* O_PATH; -1 for a link. */
    bool is_folder;
} PathListEntry;

/* No hidden path lies under an entry. It lasts as long as the process. */
typedef struct {
    PathListEntry *entries;
    size_t count;
} PathList;

bool toolchain_list(PathList *toolchain, const SandboxConfig *config, SandboxError *error);

/* Takes out whatever its mode closes to jobs, for jobs that modes do not bind. It looks at every
 * file. */
bool toolchain_hide_private(PathList *toolchain, const JobUser *identity, SandboxError *error);

/* Adds the path of an open file to a list that only toolchain_shows will read. */
bool toolchain_add_open_file(PathList *list, int fd);
void toolchain_clear(PathList *list);

/* Whether a canonical path is an entry, lies under one, or leads to one. */
bool toolchain_shows(const PathList *list, const char *path);

/* Whether our real ids lead to every entry. */
bool toolchain_is_reachable(const PathList *toolchain);
