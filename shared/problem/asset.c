#include "shared/problem/asset.h"

#include <limits.h>
#include <string.h>

Asset *asset_new(const char *name, const char *path)
{
    Asset *asset = g_new0(Asset, 1);
    asset->name = g_strdup(name);
    asset->path = g_strdup(path);
    return asset;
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

bool asset_name_is_safe(const char *name)
{
    g_autofree char *fenced = g_strconcat("/", name, "/", NULL);
    return strlen(name) <= NAME_MAX && !strstr(fenced, "//") && !strstr(fenced, "/./") &&
           !strstr(fenced, "/../");
}
