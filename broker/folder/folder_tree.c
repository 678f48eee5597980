#include "broker/folder/folder_tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    GPtrArray *entries;
    GPtrArray *roots; /* Of the entries: the top, and each link that was followed. */
    TreeFilter is_left_out;
    const char *excluded;
} TreeWalk;

static void entry_free(void *data)
{
    TreeEntry *entry = data;
    g_free(entry->name);
    g_free(entry->path);
    g_free(entry->link_target);
    g_free(entry);
}

/* The rest of the path after the folder, which is empty if they are equal; NULL if it is outside.
 */
static const char *path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (length == 0 || path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

/* The name that the tree gives to the entry's target by way of this root, or NULL. */
static char *name_under(const TreeWalk *walk, const TreeEntry *root, const TreeEntry *entry)
{
    const char *rest = path_within(entry->path, root->path);
    if (!rest)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(rest, "/", -1);
    for (size_t i = 0; parts[i]; i++)
        if (walk->is_left_out(parts[i], parts[i + 1] || S_ISDIR(entry->status.st_mode)))
            return NULL;
    return g_build_filename(root->name, rest, NULL);
}

/* The root nearest above the link comes first, so that a link stays within its own package. */
static char *name_of_target(const TreeWalk *walk, const TreeEntry *link)
{
    char *name = NULL;
    for (guint i = walk->roots->len; !name && i-- > 0;) {
        const TreeEntry *root = walk->roots->pdata[i];
        if (path_within(link->name, root->name))
            name = name_under(walk, root, link);
    }
    for (guint i = 0; !name && i < walk->roots->len; i++)
        name = name_under(walk, walk->roots->pdata[i], link);
    return name;
}

static char *relative_path(const char *link_name, const char *target_name)
{
    g_auto(GStrv) from = g_strsplit(link_name, "/", -1);
    g_auto(GStrv) to = g_strsplit(target_name, "/", -1);
    size_t shared = 0;
    while (from[shared + 1] && g_strcmp0(from[shared], to[shared]) == 0)
        shared++;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = shared; from[i + 1]; i++)
        g_strv_builder_add(builder, "..");
    g_strv_builder_addv(builder, (const char **)to + shared);
    g_auto(GStrv) steps = g_strv_builder_end(builder);
    return steps[0] ? g_strjoinv("/", steps) : g_strdup(".");
}

static void add_tree(TreeWalk *walk, const char *name, const char *path);

static void add_contents(TreeWalk *walk, const TreeEntry *entry)
{
    g_autoptr(GDir) folder = g_dir_open(entry->path, 0, NULL);
    for (const char *base_name; folder && (base_name = g_dir_read_name(folder));) {
        g_autofree char *name = g_build_filename(entry->name, base_name, NULL);
        g_autofree char *path = g_build_filename(entry->path, base_name, NULL);
        if (!walk->is_left_out(base_name, g_file_test(path, G_FILE_TEST_IS_DIR)))
            add_tree(walk, name, path);
    }
}

static void add_tree(TreeWalk *walk, const char *name, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat status;
    if (!real || (walk->excluded && path_within(real, walk->excluded)) ||
        stat(real, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return;
    TreeEntry *entry = g_new(TreeEntry, 1);
    *entry = (TreeEntry){g_strdup(name), g_steal_pointer(&real), NULL, status};
    g_ptr_array_add(walk->entries, entry);
    /* A link to a folder above the top leads to the top again. */
    const TreeEntry *top = walk->entries->pdata[0];
    if (!g_str_equal(entry->path, path) || g_str_equal(entry->path, top->path)) {
        g_autofree char *target = name_of_target(walk, entry);
        if (target) {
            entry->link_target = relative_path(name, target);
            return;
        }
        g_ptr_array_add(walk->roots, entry);
    }
    if (S_ISDIR(status.st_mode))
        add_contents(walk, entry);
}

GPtrArray *folder_tree_list(const char *path, TreeFilter is_left_out, const char *excluded)
{
    g_autofree char *real_excluded = excluded ? realpath(excluded, NULL) : NULL;
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    TreeWalk walk = {g_ptr_array_new_with_free_func(entry_free), roots, is_left_out, real_excluded};
    add_tree(&walk, "", path);
    return walk.entries;
}
