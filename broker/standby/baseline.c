#include "broker/standby/baseline.h"

#include "shared/base/error.h"
#include "shared/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static bool add_entry(Baseline *baseline, const char *name, const char *path,
                      const struct stat *status, GError **error)
{
    Digest digest = {0};
    if (!S_ISDIR(status->st_mode) && !digest_of_file(path, &digest, error))
        return false;
    Wire__CopiedFile *file = wire_new(baseline->arena, copied_file);
    file->path = arena_text(baseline->arena, name);
    file->digest = arena_text(baseline->arena, digest.hex);
    file->is_executable = (status->st_mode & S_IXUSR) != 0;
    wire_append(baseline->arena, baseline->message, files, file);
    g_hash_table_insert(baseline->paths, file->digest, arena_text(baseline->arena, path));
    return true;
}

/* Above all this leaves out the live store: to close a descriptor of it would drop SQLite's locks.
 */
static bool is_wanted(const FTSENT *entry)
{
    static const char *const of_state[] = {"broker.key", "passwords.csv", "files", "prepared",
                                           NULL};
    if (entry->fts_level == 2 && g_str_equal(entry->fts_parent->fts_name, "state"))
        return g_strv_contains(of_state, entry->fts_name);
    /* What the broker cannot read is not part of the contest that it serves. */
    return !(entry->fts_info == FTS_D && *entry->fts_name == '.') &&
           access(entry->fts_path, R_OK) == 0;
}

/* A file that has gone meanwhile was some program's temporary one. */
static bool add_found(Baseline *baseline, const FTSENT *entry, size_t root_length, GError **error)
{
    if (add_entry(baseline, entry->fts_path + root_length + 1, entry->fts_path, entry->fts_statp,
                  error))
        return true;
    if (g_file_test(entry->fts_path, G_FILE_TEST_EXISTS))
        return false;
    g_clear_error(error);
    return true;
}

/* Links are followed, since packages are often linked into a contest from elsewhere. */
static bool add_folder(Baseline *baseline, const char *contest_path, GError **error)
{
    g_autofree char *root = g_canonicalize_filename(contest_path, NULL);
    g_autoptr(FTS) walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_from_errno(error, ERROR_UNAVAILABLE, root);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level == 0 || (entry->fts_info != FTS_D && entry->fts_info != FTS_F))
            continue;
        if (!is_wanted(entry))
            fts_set(walk, entry, FTS_SKIP);
        else if (!add_found(baseline, entry, strlen(root), error))
            return false;
    }
    return true;
}

Baseline *baseline_make(const char *contest_path, Store *reader, const char *snapshot_path,
                        GError **error)
{
    Arena *arena = arena_new();
    g_autoptr(Baseline) baseline = g_new(Baseline, 1);
    *baseline = (Baseline){arena, wire_new(arena, baseline),
                           g_hash_table_new(g_str_hash, g_str_equal), g_strdup(snapshot_path)};
    bool has_snapshot = store_back_up(reader, snapshot_path, error);
    store_free(reader);
    bool is_whole = has_snapshot && add_folder(baseline, contest_path, error) &&
                    add_entry(baseline, STORE_IN_FOLDER, snapshot_path, &(struct stat){0}, error);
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
