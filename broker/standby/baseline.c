#include "broker/standby/baseline.h"

#include "broker/folder/folder_tree.h"
#include "broker/standby/links.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/problem/asset.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#define BLOBS_IN_FOLDER "state/files/"

/* Such a file is damaged, or still being written, and must not replace a sound one in the copy. A
 * folder that this version has not served yet has plain digests for names. */
static bool is_misnamed(const char *path, const Digest *digest)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *right_path = asset_folder_path(folder, digest);
    return !g_str_equal(path, right_path) && !g_str_has_suffix(path, digest->hex) &&
           !g_str_has_suffix(path, "/" ASSET_SALT_NAME);
}

static bool add_entry(Baseline *baseline, const char *name, const TreeEntry *entry, GError **error)
{
    Digest digest = {0};
    bool is_file = !entry->link_target && !S_ISDIR(entry->status.st_mode);
    if (is_file && !digest_of_file(entry->path, &digest, error))
        return false;
    if (is_file && g_str_has_prefix(name, BLOBS_IN_FOLDER) && is_misnamed(entry->path, &digest))
        return true;
    Wire__CopiedFile *file = wire_new(baseline->arena, copied_file);
    file->path = arena_text(baseline->arena, name);
    file->digest = arena_text(baseline->arena, digest.hex);
    file->is_executable = (entry->status.st_mode & S_IXUSR) != 0;
    file->link_target = arena_text(baseline->arena, entry->link_target);
    wire_append(baseline->arena, baseline->message, files, file);
    if (is_file)
        g_hash_table_insert(baseline->paths, file->digest,
                            arena_text(baseline->arena, entry->path));
    return true;
}

static bool is_hidden_folder(const char *base_name, bool is_folder)
{
    return is_folder && *base_name == '.';
}

static bool add_tree(Baseline *baseline, const char *contest_path, const char *top_name,
                     const char *excluded, GError **error)
{
    g_autofree char *top_path = g_build_filename(contest_path, top_name, NULL);
    g_autoptr(GPtrArray) entries = folder_tree_list(top_path, is_hidden_folder, excluded);
    for (guint i = 0; i < entries->len; i++) {
        const TreeEntry *entry = entries->pdata[i];
        g_autofree char *name = g_build_filename(top_name, entry->name, NULL);
        /* What the broker cannot read is not part of the contest that it serves. */
        if (!*name || access(entry->path, R_OK) != 0 || add_entry(baseline, name, entry, error))
            continue;
        /* A file that has gone meanwhile was some program's temporary one. */
        if (g_file_test(entry->path, G_FILE_TEST_EXISTS))
            return false;
        g_clear_error(error);
    }
    return true;
}

/* Only named parts of state/ are read: to close a descriptor of the live store would drop SQLite's
 * locks. They come last, so that a test is sent from the blob store, where nobody edits it. */
static bool add_folder(Baseline *baseline, const char *contest_path, GError **error)
{
    static const char *const of_state[] = {"state/broker.key", PASSWORDS_IN_FOLDER,
                                           "state/issued-passwords.csv", "state/prepared",
                                           "state/files"};
    g_autofree char *state_path = g_build_filename(contest_path, "state", NULL);
    if (!add_tree(baseline, contest_path, "", state_path, error))
        return false;
    links_add_listed(contest_path, baseline->arena, baseline->message);
    bool is_fine = add_entry(baseline, "state", &(TreeEntry){.status.st_mode = S_IFDIR}, error);
    for (size_t i = 0; is_fine && i < G_N_ELEMENTS(of_state); i++)
        is_fine = add_tree(baseline, contest_path, of_state[i], NULL, error);
    return is_fine;
}

Baseline *baseline_make(const char *contest_path, Store *reader, const char *snapshot_path,
                        GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Baseline) baseline = g_new(Baseline, 1);
    *baseline = (Baseline){arena, wire_new(arena, baseline),
                           g_hash_table_new(g_str_hash, g_str_equal), g_strdup(snapshot_path)};
    /* The snapshot comes first. The blob store only grows, so it then has all that the snapshot
     * needs.
     */
    bool has_snapshot = store_back_up(reader, snapshot_path, error);
    store_free(reader);
    bool is_whole =
        has_snapshot && add_folder(baseline, contest_path, error) &&
        add_entry(baseline, STORE_IN_FOLDER, &(TreeEntry){.path = baseline->snapshot_path}, error);
    return is_whole ? g_steal_pointer(&baseline) : NULL;
}

void baseline_free(Baseline *baseline)
{
    unlink(baseline->snapshot_path);
    g_free(baseline->snapshot_path);
    g_hash_table_unref(baseline->paths);
    arena_free(baseline->arena);
    g_free(baseline);
}

GBytes *baseline_read(const Baseline *baseline, const char *digest, int64_t offset_bytes,
                      GError **error)
{
    const char *path = g_hash_table_lookup(baseline->paths, digest);
    if (!path) {
        error_set(error, ERROR_REFUSED, "the baseline has no such file");
        return NULL;
    }
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return g_bytes_new_static("", 0);
    GBytes *part = fd < 0 ? NULL : file_read_part(fd, offset_bytes, WIRE_CHUNK_BYTES);
    if (!part)
        error_from_errno(error, ERROR_UNAVAILABLE, path);
    return part;
}
