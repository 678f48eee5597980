#include "broker/standby/links.h"

#include "shared/base/error.h"
#include "shared/base/files.h"

#include <errno.h>

#define LIST_IN_FOLDER "state/links"
#define MAX_LIST_BYTES (256 * MIB)

/* False sets errno. */
static bool make_link(const char *folder, const Wire__CopiedFile *link)
{
    g_autofree char *path = g_build_filename(folder, link->path, NULL);
    return symlink(link->link_target, path) == 0 || errno == EEXIST;
}

bool links_place(const char *folder, const Wire__Baseline *baseline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Baseline *unmade = wire_new(arena, baseline);
    for (size_t i = 0; i < baseline->n_files; i++) {
        Wire__CopiedFile *file = baseline->files[i];
        if (!*file->link_target || make_link(folder, file))
            continue;
        /* The kernel's drivers say the first, and those of FUSE the others. */
        if (errno != EPERM && errno != ENOSYS && errno != EOPNOTSUPP)
            return error_from_errno(error, ERROR_UNAVAILABLE, file->path);
        wire_append(arena, unmade, files, file);
    }
    g_autofree char *list_path = g_build_filename(folder, LIST_IN_FOLDER, NULL);
    if (unmade->n_files == 0) {
        unlink(list_path);
        return true;
    }
    g_autoptr(GBytes) packed = wire_pack(unmade);
    return file_write(list_path, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), 0600,
                      error);
}

void links_add_listed(const char *folder, Arena *arena, Wire__Baseline *baseline)
{
    g_autofree char *list_path = g_build_filename(folder, LIST_IN_FOLDER, NULL);
    g_autoptr(GBytes) packed = file_read(list_path, MAX_LIST_BYTES, NULL);
    const Wire__Baseline *listed =
        packed ? arena_unpack(arena, &wire__baseline__descriptor, packed) : NULL;
    for (size_t i = 0; listed && i < listed->n_files; i++) {
        g_autofree char *path = g_build_filename(folder, listed->files[i]->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        /* The organiser may have changed the folder since. */
        if (g_file_test(parent, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_EXISTS))
            wire_append(arena, baseline, files, listed->files[i]);
    }
}

bool links_restore(const char *folder, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Baseline *listed = wire_new(arena, baseline);
    links_add_listed(folder, arena, listed);
    for (size_t i = 0; i < listed->n_files; i++)
        if (!make_link(folder, listed->files[i]))
            return error_set(
                error, ERROR_UNAVAILABLE,
                "%s/%s must be a link, which this disk cannot hold (%s); copy the "
                "contest to a local disk with `agon backup %s FOLDER`, and promote that",
                folder, listed->files[i]->path, g_strerror(errno), folder);
    g_autofree char *list_path = g_build_filename(folder, LIST_IN_FOLDER, NULL);
    unlink(list_path);
    return true;
}
