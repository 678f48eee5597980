/* Listing a folder for a copy or an archive, with its links.
 *
 * A package's meaning depends on its links: an ICPC test that is a link to another is the same
 * test. So a link to something that the copy has stays a link. Any other link is followed, since
 * packages are often linked into a contest from elsewhere, and the copy must do without that. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    char *name;         /* Within the tree; empty for its top. */
    char *path;         /* On this machine, with links resolved. */
    char *link_target;  /* NULL, or the relative path that the link must have in the copy. */
    struct stat status; /* Of what it leads to: a regular file or a folder. */
} TreeEntry;

/* Whether a file or a folder with this base name is left out. */
typedef bool (*TreeFilter)(const char *base_name, bool is_folder);

/* Of a file or a folder; each folder comes before what it holds. It leaves out links that lead
 * nowhere, and all that lies in the excluded folder, which may be NULL. */
GPtrArray *folder_tree_list(const char *path, TreeFilter is_left_out, const char *excluded);
