#include "shared/package/icpc_tests.h"

#include "shared/package/programs.h"
#include "shared/package/test_files.h"

#include <string.h>

#define GENERATORS "generators/generators.yaml"

typedef struct {
    const IcpcData *data;
    GArray *places;
    GHashTable *numbers; /* Of the tests, by their identity. */
} Listing;

static void place_clear(void *place)
{
    g_free(((IcpcPlace *)place)->folder);
}

static void add_files(Reader *reader, const char *stem, Test *test)
{
    g_autofree char *folder = g_strconcat(stem, ".files", NULL);
    if (!reader_has_folder(reader, folder))
        return;
    g_autoptr(Program) files = program_new(folder);
    programs_add_files(reader, folder, files);
    for (guint i = 0; i < files->files->len; i++) {
        const Asset *file = files->files->pdata[i];
        g_autofree char *shown = g_build_filename(test->name, file->name, NULL);
        asset_list_put(test->files, file);
        if (test->is_sample)
            g_ptr_array_add(reader->problem->booklet.attachments, asset_copy(file, shown));
    }
}

/* Equal for tests that are run and checked alike. Paths have their links resolved. */
static char *identity_of(const Test *test)
{
    Hasher hasher;
    hasher_start(&hasher);
    g_autoptr(GPtrArray) assets = test_assets(test);
    for (guint i = 0; i < assets->len; i++) {
        const Asset *asset = assets->pdata[i];
        hasher_add_text(&hasher, asset->name);
        hasher_add_text(&hasher, asset->path ? asset->path : test->name);
    }
    g_autofree char *arguments = g_strjoinv("\n", test->arguments);
    g_autofree char *checker_arguments = g_strjoinv("\n", test->checker_arguments);
    hasher_add_text(&hasher, arguments);
    hasher_add_text(&hasher, checker_arguments);
    return g_strdup(hasher_finish(&hasher).hex);
}

/* The number of the last test; or, if an earlier one is the same, of that, and the last is gone. */
static uint32_t merge_last_test(const Listing *listing)
{
    GPtrArray *tests = listing->data->reader->problem->tests;
    g_autofree char *identity = identity_of(tests->pdata[tests->len - 1]);
    void *earlier = NULL;
    if (g_hash_table_lookup_extended(listing->numbers, identity, NULL, &earlier)) {
        g_ptr_array_remove_index(tests, tests->len - 1);
        return GPOINTER_TO_UINT(earlier);
    }
    g_hash_table_insert(listing->numbers, g_steal_pointer(&identity),
                        GUINT_TO_POINTER(tests->len - 1));
    return tests->len - 1;
}

static void read_test(const Listing *listing, const char *stem)
{
    const IcpcData *data = listing->data;
    g_autofree char *input = g_strconcat(stem, ".in", NULL);
    g_autofree char *answer = g_strconcat(stem, ".ans", NULL);
    g_autoptr(IcpcSettings) settings = icpc_settings_of_test(data, stem);
    Test *test =
        test_files_add(data->reader, &(TestFiles){
                                         .name = stem + strlen(ICPC_DATA "/"),
                                         .input = input,
                                         .answer = answer,
                                         .is_sample = g_str_has_prefix(stem, ICPC_DATA "/sample/"),
                                         .arguments = settings->checker_arguments,
                                     });
    if (!test)
        return;
    g_strfreev(test->arguments);
    test->arguments = g_strdupv(settings->arguments);
    add_files(data->reader, stem, test);
    IcpcPlace place = {g_path_get_dirname(stem), merge_last_test(listing)};
    Test *kept = data->reader->problem->tests->pdata[place.test];
    kept->needs_score |=
        data->yaml->types & TYPE_CHECKER_SCORES && g_str_has_prefix(stem, ICPC_DATA "/secret/");
    g_array_append_val(listing->places, place);
}

/* The format orders each folder by bytes, so 10 comes before 9. */
static int compare_stems(const void *a, const void *b)
{
    const unsigned char *x = *(const unsigned char *const *)a;
    const unsigned char *y = *(const unsigned char *const *)b;
    for (; *x && *x == *y; x++)
        y++;
    return (*x == '/' ? 1 : *x) - (*y == '/' ? 1 : *y);
}

/* The name of each input and answer, without its ending. */
static GPtrArray *find_stems(Reader *reader, const char *folder)
{
    GPtrArray *stems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) allowed = g_regex_new("^\\w+(/\\w[-\\w.]*)+$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) files = reader_walk(reader, folder);
    for (size_t i = 0; files[i]; i++) {
        if (!g_str_has_suffix(files[i], ".in") && !g_str_has_suffix(files[i], ".ans"))
            continue;
        if (strstr(files[i], ".files/"))
            continue;
        if (g_regex_match(allowed, files[i], 0, NULL))
            g_ptr_array_add(stems, g_strndup(files[i], strrchr(files[i], '.') - files[i]));
        else
            reader_warn(reader, files[i],
                        "the package format ignores a file with such a name; to make it a test, "
                        "use only letters, digits and _ . -");
    }
    g_ptr_array_sort(stems, compare_stems);
    return stems;
}

static bool read_folder(const Listing *listing, const char *folder)
{
    g_autoptr(GPtrArray) stems = find_stems(listing->data->reader, folder);
    for (guint i = 0; i < stems->len; i++)
        if (i == 0 || strcmp(stems->pdata[i], stems->pdata[i - 1]) != 0)
            read_test(listing, stems->pdata[i]);
    return stems->len > 0;
}

static void report_missing_tests(const Reader *reader, bool has_samples, bool has_secrets)
{
    bool is_enough = has_secrets || (has_samples && reader->is_vetted);
    if (reader_has(reader, GENERATORS))
        reader_report(reader, is_enough ? SEVERITY_WARNING : SEVERITY_ERROR, GENERATORS,
                      "Agon does not run this file; %s all tests with BAPCtools' bt generate",
                      has_secrets ? "be sure that you have made" : "make");
    else if (!is_enough)
        reader_error(reader, ICPC_DATA "/secret",
                     "there are no tests; add NAME.in and NAME.ans for each");
    if (is_enough && !has_secrets)
        reader_warn(reader, ICPC_DATA "/secret",
                    "there are no tests, so only the samples are run; a contest needs some here");
}

GArray *icpc_tests_read(const IcpcData *data)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Listing listing = {data, g_array_new(false, false, sizeof(IcpcPlace)), numbers};
    g_array_set_clear_func(listing.places, place_clear);
    bool has_samples = read_folder(&listing, ICPC_DATA "/sample");
    report_missing_tests(data->reader, has_samples, read_folder(&listing, ICPC_DATA "/secret"));
    return listing.places;
}
