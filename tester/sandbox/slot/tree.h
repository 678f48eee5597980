/* Folder trees that a job may have shaped. Nothing here follows a link inside a tree or opens
 * anything but a folder or a regular file. All of it reports failure through errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "tester/sandbox/slot/identity.h"

typedef bool TreeVisit(int folder, const char *name, const struct stat *status, void *context);

/* Visits a folder's entries until a visit returns false. Closes `folder`, which may be -1. */
bool tree_each(int folder, TreeVisit *visit, void *context);

/* Opens an entry for reading, even if its owner took the permission away. */
int tree_open(int folder, const char *name, const struct stat *status);

/* Makes the folders that lead to a path. They belong to `owner`, or to us if that is NULL. */
bool tree_make_parents(const char *path, const JobUser *owner);

bool tree_copy_bytes(int from, int to);

typedef struct {
    int folder;           /* Where the copy goes. */
    const JobUser *owner; /* NULL: ourselves. */
    bool may_link;        /* Whether a hard link to a file that all may read will do. */
} TreeCopy;

/* Copies a file, or merges a folder, to `name`. The copy is readable by all, and executable if the
 * original is. `source` itself may be a link. */
bool tree_copy(const char *source, const char *name, const TreeCopy *copy);

/* Removes a file or a folder of any depth. True if there is none. */
bool tree_remove(const char *path);
