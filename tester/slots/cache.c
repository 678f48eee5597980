#include "tester/slots/cache.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* Some 4 GiB of static C++ programs. */
#define MAX_PROGRAMS 2000
/* Room for the most that a compiler may leave, twice. */
#define MIN_FREE_BYTES GIB
/* What was used since may still be in use. */
#define IDLE_AFTER_S 600
/* A file's time tells its last use, to within this. */
#define USE_GRAIN_S 60
#define STALE_AFTER_S (30 * MS_PER_HOUR * 24 / MS_PER_S)

Cache *cache_open(GError **error)
{
    Cache *cache = g_new0(Cache, 1);
    g_autofree char *root = g_build_filename(g_get_user_cache_dir(), "agon", NULL);
    cache->root = g_canonicalize_filename(root, NULL);
    cache->files_dir = g_build_filename(cache->root, "files", NULL);
    cache->programs_dir = g_build_filename(cache->root, "programs", NULL);
    cache->verified = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&cache->lock);
    if (asset_folder_make(cache->files_dir, error) && folder_make(cache->programs_dir, error))
        cache->scratch_dir = temporary_folder_new(cache->root, error);
    if (cache->scratch_dir)
        return cache;
    g_prefix_error(error, "cannot use the cache, whose place XDG_CACHE_HOME sets: ");
    cache_free(cache);
    return NULL;
}

void cache_free(Cache *cache)
{
    g_clear_pointer(&cache->scratch_dir, temporary_folder_free);
    g_free(cache->root);
    g_free(cache->files_dir);
    g_free(cache->programs_dir);
    g_hash_table_unref(cache->verified);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static bool is_verified(Cache *cache, const Asset *asset)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return g_hash_table_contains(cache->verified, asset->path);
}

static void note_verified(Cache *cache, const Asset *asset)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    g_hash_table_add(cache->verified, g_strdup(asset->path));
}

static bool is_intact(Cache *cache, const Asset *asset)
{
    struct stat status;
    if (stat(asset->path, &status) != 0 || status.st_size != asset->size_bytes)
        return false;
    if (status.st_mtime < time(NULL) - USE_GRAIN_S)
        utimensat(AT_FDCWD, asset->path, NULL, 0);
    Digest digest;
    return is_verified(cache, asset) ||
           (digest_of_file(asset->path, &digest, NULL) && !strcmp(digest.hex, asset->digest.hex));
}

static bool download(int fd, const Asset *asset, ChunkFunc next_chunk, void *user_data,
                     GError **error)
{
    Hasher hasher;
    hasher_start(&hasher);
    size_t size_bytes = 1;
    for (int64_t offset = 0; offset < asset->size_bytes && size_bytes; offset += size_bytes) {
        g_autoptr(GBytes) chunk = next_chunk(asset, offset, user_data, error);
        if (!chunk)
            return false;
        const void *data = g_bytes_get_data(chunk, &size_bytes);
        hasher_add(&hasher, data, size_bytes);
        if (!file_write_all(fd, data, size_bytes))
            return error_from_errno(error, ERROR_UNAVAILABLE, asset->path);
    }
    return strcmp(hasher_finish(&hasher).hex, asset->digest.hex) == 0 ||
           error_set(error, ERROR_UNAVAILABLE, "the broker's copy of the file %s is damaged",
                     asset->digest.hex);
}

static bool replace(const Cache *cache, const Asset *asset, ChunkFunc next_chunk, void *user_data,
                    GError **error)
{
    g_autofree char *draft = g_build_filename(cache->scratch_dir, "XXXXXX", NULL);
    g_auto(Descriptor) fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    /* Jobs may run as another user; the folders above keep everyone else out. */
    if (fd < 0 || fchmod(fd, 0444) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, draft);
    bool is_done = download(fd, asset, next_chunk, user_data, error) &&
                   (rename(draft, asset->path) == 0 ||
                    error_from_errno(error, ERROR_UNAVAILABLE, asset->path));
    unlink(draft);
    return is_done;
}

bool cache_obtain(Cache *cache, const Asset *asset, ChunkFunc next_chunk, void *user_data,
                  GError **error)
{
    if (!is_intact(cache, asset) && !replace(cache, asset, next_chunk, user_data, error))
        return false;
    note_verified(cache, asset);
    return true;
}

static time_t last_use(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int compare_last_use(const void *a, const void *b, void *folder)
{
    time_t first = last_use(folder, *(char *const *)a);
    time_t second = last_use(folder, *(char *const *)b);
    return (first > second) - (first < second);
}

bool cache_has_less_room_than(const Cache *cache, int64_t size_bytes)
{
    struct statvfs disk;
    return statvfs(cache->root, &disk) == 0 && disk.f_bavail * disk.f_frsize < (uint64_t)size_bytes;
}

static bool is_disk_tight(const Cache *cache)
{
    return cache_has_less_room_than(cache, MIN_FREE_BYTES);
}

/* The oldest go first: the surplus, those that are stale, and idle ones while room is short. */
static void trim(const Cache *cache, char *folder, GStrv names, guint surplus)
{
    g_qsort_with_data(names, (gint)g_strv_length(names), sizeof *names, compare_last_use, folder);
    for (guint i = 0; names[i]; i++) {
        time_t unused_s = time(NULL) - last_use(folder, names[i]);
        if (i >= surplus && unused_s < STALE_AFTER_S &&
            !(unused_s > IDLE_AFTER_S && is_disk_tight(cache)))
            break;
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        folder_remove(path);
    }
}

void cache_trim_programs(const Cache *cache)
{
    g_auto(GStrv) names = folder_list(cache->programs_dir, NULL);
    guint count = names ? g_strv_length(names) : 0;
    guint surplus = count > MAX_PROGRAMS ? count - MAX_PROGRAMS * 9 / 10 : 0;
    if (count > 0 && (surplus > 0 || is_disk_tight(cache)))
        trim(cache, cache->programs_dir, names, surplus);
}

void cache_trim_files(const Cache *cache)
{
    g_auto(GStrv) names = folder_list(cache->files_dir, NULL);
    if (names)
        trim(cache, cache->files_dir, names, 0);
}

static void add_files(GPtrArray *paths, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_files(paths, path);
        else
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *cache_list_files(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_files(paths, folder);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

bool cache_check_room(const Cache *cache, GError **error)
{
    if (!asset_folder_make(cache->files_dir, error) || !folder_make(cache->programs_dir, error) ||
        !folder_make(cache->scratch_dir, error))
        return false;
    g_autofree char *path = g_build_filename(cache->scratch_dir, "XXXXXX", NULL);
    g_auto(Descriptor) fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0 || unlink(path) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, cache->root);
    int cause = posix_fallocate(fd, 0, 16 * MIB);
    return cause == 0 ||
           error_set(error, ERROR_UNAVAILABLE, "%s: %s", cache->root, g_strerror(cause));
}
