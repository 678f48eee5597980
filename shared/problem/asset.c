#include "shared/problem/asset.h"

#include "shared/base/files.h"

#include <limits.h>
#include <string.h>

Asset *asset_new(const char *name, const char *path)
{
    Asset *asset = g_new0(Asset, 1);
    asset->name = g_strdup(name);
    asset->path = g_strdup(path);
    return asset;
}

Asset *asset_from_bytes(const char *name, const void *data, size_t size_bytes, GError **error)
{
    Digest digest = digest_of(data, size_bytes);
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "agon", "made", NULL);
    g_autofree char *path = g_build_filename(folder, digest.hex, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !(folder_make(folder, error) && file_write(path, data, size_bytes, 0644, error)))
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
