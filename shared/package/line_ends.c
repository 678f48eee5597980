#include "shared/package/line_ends.h"

#include "shared/base/text_file.h"
#include "shared/package/programs.h"
#include "shared/problem/pending_steps.h"

#include <string.h>

static bool is_source(const Reader *reader, const char *name)
{
    return g_regex_match_simple("\\.(h|hpp)$", name, G_REGEX_RAW, 0) ||
           (strchr(name_base(name), '.') && programs_is_source(reader, name));
}

static bool convert(const Reader *reader, Asset *asset, GError **error)
{
    /* The reader has reported any other kind of file, and opening a pipe would wait for ever. */
    if (!asset->path || !g_file_test(asset->path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(asset->path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autoptr(GBytes) converted = bytes ? text_without_crlf(bytes) : NULL;
    if (!converted)
        return true;
    /* The kernel takes a CR in a script's first line for a part of the interpreter's name. */
    bool is_script = strncmp(g_bytes_get_data(bytes, NULL), "#!", 2) == 0;
    if (!is_script && is_source(reader, asset->name))
        return true;
    g_autoptr(Asset) copy = asset_from_bytes(asset->name, g_bytes_get_data(converted, NULL),
                                             g_bytes_get_size(converted), error);
    if (!copy)
        return false;
    Asset original = *asset;
    *asset = *copy;
    *copy = original;
    return true;
}

static void add_generator_files(GPtrArray *assets, const Pending *pending)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; pending && i < pending->steps->len; i++) {
        const PendingStep *step = pending->steps->pdata[i];
        if (step->kind == PENDING_INPUT && step->program &&
            g_hash_table_add(seen, (void *)step->program))
            g_ptr_array_extend(assets, step->program->files, NULL, NULL);
    }
}

void line_ends_convert(const Reader *reader)
{
    g_autoptr(GPtrArray) assets = problem_assets(reader->problem);
    g_ptr_array_extend(assets, reader->problem->booklet.attachments, NULL, NULL);
    add_generator_files(assets, reader->problem->pending);
    for (guint i = 0; i < reader->verify_data->validators->len; i++) {
        const InputValidator *validator = reader->verify_data->validators->pdata[i];
        g_ptr_array_extend(assets, validator->program->files, NULL, NULL);
    }
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < assets->len && !error; i++)
        convert(reader, assets->pdata[i], &error);
    if (error)
        reader_error(reader, "", "%s", error->message);
}
