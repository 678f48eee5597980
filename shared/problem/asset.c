#include "shared/problem/asset.h"

#include "shared/base/files.h"

#include <limits.h>
#include <sodium/randombytes.h>
#include <stdio.h>
#include <string.h>

Asset *asset_new(const char *name, const char *path)
{
    Asset *asset = g_new0(Asset, 1);
    asset->name = g_strdup(name);
    asset->path = g_strdup(path);
    return asset;
}

char *asset_folder_path(const char *folder, const Digest *digest)
{
    g_autofree char *salt_path = g_build_filename(folder, ASSET_SALT_NAME, NULL);
    g_autofree char *salt = NULL;
    g_file_get_contents(salt_path, &salt, NULL, NULL);
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, salt);
    hasher_add_text(&hasher, digest->hex);
    return g_build_filename(folder, hasher_finish(&hasher).hex, NULL);
}

bool asset_folder_make(const char *folder, GError **error)
{
    g_autofree char *salt_path = g_build_filename(folder, ASSET_SALT_NAME, NULL);
    if (g_file_test(salt_path, G_FILE_TEST_EXISTS))
        return true;
    uint8_t random[32];
    randombytes_buf(random, sizeof random);
    Digest salt = digest_of(random, sizeof random);
    if (!folder_make(folder, error))
        return false;
    /* Agon 0.1.0 named the files by their digests. */
    g_auto(GStrv) names = folder_list(folder, error);
    if (!names || !file_write(salt_path, salt.hex, strlen(salt.hex), 0600, error))
        return false;
    Digest digest;
    for (size_t i = 0; names[i]; i++) {
        if (!digest_parse(names[i], &digest))
            continue;
        g_autofree char *old_path = g_build_filename(folder, names[i], NULL);
        g_autofree char *new_path = asset_folder_path(folder, &digest);
        rename(old_path, new_path);
    }
    return true;
}

Asset *asset_from_bytes(const char *name, const void *data, size_t size_bytes, GError **error)
{
    Digest digest = digest_of(data, size_bytes);
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "agon", "made", NULL);
    if (!asset_folder_make(folder, error))
        return NULL;
    g_autofree char *path = asset_folder_path(folder, &digest);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !file_write(path, data, size_bytes, 0644, error))
        return NULL;
    return asset_copy(&(Asset){.path = path, .size_bytes = (int64_t)size_bytes}, name);
}

Asset *asset_copy(const Asset *asset, const char *name)
{
    Asset *copy = asset_new(name, asset->path);
    copy->digest = asset->digest;
    copy->size_bytes = asset->size_bytes;
    return copy;
}

void asset_free(Asset *asset)
{
    g_free(asset->name);
    g_free(asset->path);
    g_free(asset);
}

GPtrArray *asset_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)asset_free);
}

const Asset *asset_list_find(const GPtrArray *assets, const char *name)
{
    for (guint i = 0; i < assets->len; i++)
        if (strcmp(((const Asset *)assets->pdata[i])->name, name) == 0)
            return assets->pdata[i];
    return NULL;
}

void asset_list_put(GPtrArray *assets, const Asset *asset)
{
    g_ptr_array_remove(assets, (void *)asset_list_find(assets, asset->name));
    g_ptr_array_add(assets, asset_copy(asset, asset->name));
}

bool asset_name_is_safe(const char *name)
{
    g_autofree char *fenced = g_strconcat("/", name, "/", NULL);
    return strlen(name) <= NAME_MAX && !strstr(fenced, "//") && !strstr(fenced, "/./") &&
           !strstr(fenced, "/../");
}
