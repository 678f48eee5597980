#include "shared/package/test_files.h"

#include "shared/base/files.h"
#include "shared/base/keys.h"
#include "shared/problem/comparison.h"

#include <fcntl.h>

typedef enum { MARK_REFUSED, MARK_SKIPPED } Utf8Mark;

/* What an editor on Windows saves looks the same, but fails every correct solution. */
static void check_encoding(const Reader *reader, const char *name, const Asset *asset,
                           Utf8Mark mark)
{
    g_auto(Descriptor) fd = open(asset->path, O_RDONLY | O_CLOEXEC);
    char start[4] = {0};
    if (read(fd, start, sizeof start - 1) < 0)
        reader_error(reader, name, "this file cannot be read; copy it here again");
    else if (g_str_has_prefix(start, "\xff\xfe") || g_str_has_prefix(start, "\xfe\xff"))
        reader_error(reader, name, "this file is in UTF-16; save it as UTF-8");
    else if (mark == MARK_REFUSED && g_str_has_prefix(start, "\xef\xbb\xbf"))
        reader_error(reader, name,
                     "this file starts with a byte-order mark, which programs would read as data; "
                     "save it as UTF-8 without one");
}

static void read_file(const Reader *reader, const char *name, Utf8Mark mark, Asset **slot)
{
    Asset *asset = reader_asset(reader, name, (*slot)->name);
    if (!asset)
        return;
    check_encoding(reader, name, asset, mark);
    asset_free(*slot);
    *slot = asset;
}

static bool is_paired(const Reader *reader, const TestFiles *files)
{
    if (!reader_has(reader, files->answer))
        reader_error(reader, files->input, "this test has no answer; add %s", files->answer);
    else if (!reader_has(reader, files->input))
        reader_error(reader, files->answer, "this answer has no input; add %s", files->input);
    else
        return true;
    return false;
}

void test_files_add(const Reader *reader, const TestFiles *files)
{
    if (!is_paired(reader, files))
        return;
    g_autofree char *name = g_utf8_make_valid(files->name, -1);
    Test *test = test_new(name, NULL, NULL);
    g_ptr_array_add(reader->problem->tests, test);
    test->is_sample = files->is_sample;
    g_strfreev(test->checker_arguments);
    test->checker_arguments = g_strdupv(files->arguments);
    bool has_validator = reader->problem->validators->len > 0;
    read_file(reader, files->input, MARK_REFUSED, &test->input);
    read_file(reader, files->answer, has_validator ? MARK_REFUSED : MARK_SKIPPED, &test->answer);
}

GStrv test_files_read_arguments(const Reader *reader, char *const *earlier, const Value *value)
{
    g_auto(GStrv) own = NULL;
    if (value)
        key_read_command(value, NULL, &own);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (earlier)
        g_strv_builder_addv(builder, (const char **)earlier);
    if (own)
        g_strv_builder_addv(builder, (const char **)own);
    GStrv arguments = g_strv_builder_end(builder);

    Comparison comparison;
    g_autoptr(GError) error = NULL;
    if (own && reader->problem->validators->len == 0 &&
        !comparison_parse(arguments, &comparison, &error))
        value_error(value, "%s: %s", value->key, error->message);
    return arguments;
}
