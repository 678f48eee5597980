#include "tester/slots/seeds.h"

#include "shared/problem/asset.h"

#include <string.h>

static bool is_at_or_under(const char *name, const char *place)
{
    return g_str_has_prefix(name, place) && strchr("/", name[strlen(place)]);
}

/* A file cannot have the name of another file's folder either. */
static gboolean clashes(const void *seed, const void *file)
{
    const char *a = ((const Asset *)seed)->name;
    const char *b = ((const Asset *)file)->name;
    return is_at_or_under(a, b) || is_at_or_under(b, a);
}

void seeds_add_missing(GPtrArray *seeds, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++)
        if (!g_ptr_array_find_with_equal_func(seeds, files->pdata[i], clashes, NULL))
            g_ptr_array_add(seeds, files->pdata[i]);
}

void seeds_add_data(GPtrArray *seeds, const Program *program, const Language *language)
{
    for (guint i = 0; language->extensions[0] && i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        if (!language_owns_file(language, file->name) && !g_str_has_suffix(file->name, ".h") &&
            !g_str_has_suffix(file->name, ".hpp"))
            asset_list_put(seeds, file);
    }
}
