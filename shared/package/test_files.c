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

static Asset *read_file(const Reader *reader, const char *name, const char *as, Utf8Mark mark)
{
    Asset *asset = reader_asset(reader, name, as);
    if (asset)
        check_encoding(reader, name, asset, mark);
    return asset;
}

static bool has_own_checker(const Problem *problem)
{
    return problem->validators->len > 0 || problem->interactor;
}

static bool is_paired(const Reader *reader, const TestFiles *files)
{
    if (!reader_has(reader, files->answer) && !reader->problem->interactor)
        reader_error(reader, files->input, "this test has no answer; add %s", files->answer);
    else if (!reader_has(reader, files->input))
        reader_error(reader, files->answer, "this answer has no input; add %s", files->input);
    else
        return true;
    return false;
}

/* Teams need the inputs, and one run must have room for all the outputs. */
static void hand_out_input(const Reader *reader, const TestFiles *files, const Test *test)
{
    g_autofree char *stem = test_file_stem(test);
    g_autofree char *name = g_strconcat(stem, ".in", NULL);
    g_ptr_array_add(reader->problem->booklet.attachments, asset_copy(test->input, name));
    if (reader->problem->tests->len == MAX_SOURCE_FILES + 1)
        reader_error(reader, files->input,
                     "an output-only problem may have %d tests at most; remove some",
                     MAX_SOURCE_FILES);
    if (test->answer->size_bytes > reader->problem->limits.source_bytes)
        reader_warn(reader, files->answer,
                    "an output of this size is more than the %s that a team may submit; make the "
                    "test smaller",
                    format_size(reader->problem->limits.source_bytes).text);
}

Test *test_files_add(const Reader *reader, const TestFiles *files)
{
    if (!is_paired(reader, files))
        return NULL;
    Problem *problem = reader->problem;
    g_autofree char *name = g_utf8_make_valid(files->name, -1);
    Test *test = test_new(name, NULL, NULL);
    test->is_sample = files->is_sample;
    g_strfreev(test->checker_arguments);
    test->checker_arguments = g_strdupv(files->arguments);
    test_set_file(&test->input, read_file(reader, files->input, "input", MARK_REFUSED));
    test_set_file(&test->answer,
                  reader_has(reader, files->answer)
                      ? read_file(reader, files->answer, "answer",
                                  has_own_checker(problem) ? MARK_REFUSED : MARK_SKIPPED)
                      : reader_made_asset(reader, "answer", ""));
    bool is_only_shown = problem->kind == KIND_OUTPUT_ONLY && test->is_sample;
    g_ptr_array_add(is_only_shown ? problem->examples : problem->tests, test);
    if (problem->kind == KIND_OUTPUT_ONLY && !is_only_shown)
        hand_out_input(reader, files, test);
    return is_only_shown ? NULL : test;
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
    if (own && !has_own_checker(reader->problem) &&
        !comparison_parse(arguments, &comparison, &error))
        value_error(value, "%s: %s", value->key, error->message);
    return arguments;
}
