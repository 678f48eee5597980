#include "broker/store/blob_store.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/problem/pending_steps.h"
#include "shared/wire/convert.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool is_copy(const char *path, const Digest *digest)
{
    Digest found;
    return digest_of_file(path, &found, NULL) && strcmp(found.hex, digest->hex) == 0;
}

static bool take_asset(const char *blobs_dir, Asset *asset, GError **error)
{
    if (!digest_of_file(asset->path, &asset->digest, error))
        return false;
    g_autofree char *copy = asset_folder_path(blobs_dir, &asset->digest);
    if (!is_copy(copy, &asset->digest)) {
        if (!file_copy(asset->path, copy, error))
            return false;
        if (!is_copy(copy, &asset->digest))
            return error_set(error, ERROR_INPUT, "%s changed while it was read; try again",
                             asset->path);
    }
    struct stat status;
    if (stat(copy, &status) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, copy);
    asset->size_bytes = status.st_size;
    g_free(asset->path);
    asset->path = g_steal_pointer(&copy);
    return true;
}

GPtrArray *blob_store_assets(const Problem *problem)
{
    GPtrArray *assets = problem_assets(problem);
    g_ptr_array_extend(assets, problem->booklet.attachments, NULL, NULL);
    /* A tester that proves the problem may need the jury's solutions. */
    bool needs_proof = pending_count(problem->pending, PENDING_PROOF) > 0;
    for (guint i = 0; needs_proof && i < problem->solutions->len; i++) {
        const Solution *solution = problem->solutions->pdata[i];
        g_ptr_array_extend(assets, solution->program->files, NULL, NULL);
    }
    return assets;
}

bool blob_store_take_problem(const char *blobs_dir, Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) assets = blob_store_assets(problem);
    bool is_fine = asset_folder_make(blobs_dir, error);
    for (guint i = 0; is_fine && i < assets->len; i++)
        is_fine = take_asset(blobs_dir, assets->pdata[i], error);
    return is_fine;
}

const Asset *blob_store_find_damage(const Problem *problem)
{
    g_autoptr(GPtrArray) assets = blob_store_assets(problem);
    for (guint i = 0; i < assets->len; i++) {
        const Asset *asset = assets->pdata[i];
        if (!is_copy(asset->path, &asset->digest))
            return asset;
    }
    return NULL;
}

Excerpt blob_store_read(const char *blobs_dir, const char *digest, int64_t offset_bytes,
                        int64_t limit_bytes)
{
    Digest name;
    if (!digest || !digest_parse(digest, &name))
        return (Excerpt){0};
    g_autofree char *path = asset_folder_path(blobs_dir, &name);
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    int64_t size_bytes = lseek(fd, 0, SEEK_END);
    return (Excerpt){.head = file_read_part(fd, offset_bytes, limit_bytes),
                     .size_bytes = size_bytes};
}

Wire__Excerpt *blob_store_excerpt(Arena *arena, const char *blobs_dir, const Digest *digest,
                                  int64_t limit_bytes)
{
    Excerpt excerpt = blob_store_read(blobs_dir, digest->hex, 0, limit_bytes);
    g_autoptr(GBytes) head = excerpt.head;
    return excerpt_to_wire(arena, excerpt);
}
