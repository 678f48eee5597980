#include "shared/package/icpc/tests.h"

#include "shared/package/programs.h"
#include "shared/package/test_files.h"

#include <string.h>

#define GENERATORS "generators/generators.yaml"

typedef struct {
    const IcpcData *data;
    GArray *places;
    GHashTable *numbers; /* Of the tests, by their identity. */
} TestListing;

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

static void hash_words(Hasher *hasher, GStrv words)
{
    hasher_add_text(hasher, format_count(g_strv_length(words)).text);
    for (; *words; words++)
        hasher_add_text(hasher, *words);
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
    hash_words(&hasher, test->arguments);
    hash_words(&hasher, test->checker_arguments);
    return g_strdup(hasher_finish(&hasher).hex);
}

/* The number of the last test; or, if an earlier one is the same, of that, and the last is gone. */
static uint32_t merge_last_test(const TestListing *listing)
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

static void read_test(const TestListing *listing, const char *stem)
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

/* Reports a file that is no input or answer, unless the format knows it and Agon honours it or can
 * do without it. */
static void check_other_file(const Reader *reader, const char *name)
{
    static const char harmless[] = "\\.(out|interaction|statement|download|hint|desc|png|jpe?g|svg|"
                                   "pdf|md)$|/(test_group|testdata)\\.yaml$|/README[^/]*$";
    const char *ending = strrchr(name_base(name), '.');
    g_autofree char *input = g_strdup_printf("%.*s.in", ending ? (int)(ending - name) : 0, name);
    if (g_regex_match_simple(harmless, name, G_REGEX_RAW, 0) ||
        (g_strcmp0(ending, ".yaml") == 0 && reader_has(reader, input)))
        return;
    if (g_regex_match_simple("\\.ya?ml(\\.txt)?$", name, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        reader_error(reader, name,
                     "these settings are not read; call the file test_group.yaml or "
                     "testdata.yaml, or NAME.yaml for the test NAME.in");
    else if (g_strcmp0(ending, ".args") == 0)
        reader_error(reader, name,
                     "this file is from an early draft of the format; write its "
                     "words as args in the test's NAME.yaml");
    else
        reader_warn(reader, name, "this file is not used; a test is NAME.in and NAME.ans");
}

/* The name of each input and answer, without its ending. */
static GPtrArray *find_stems(Reader *reader, const char *folder)
{
    GPtrArray *stems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) allowed = g_regex_new("^\\w+(/\\w[-\\w.]*)+$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) files = reader_walk(reader, folder);
    for (size_t i = 0; files[i]; i++) {
        if (strstr(files[i], ".files/"))
            continue;
        if (!g_str_has_suffix(files[i], ".in") && !g_str_has_suffix(files[i], ".ans"))
            check_other_file(reader, files[i]);
        else if (g_regex_match(allowed, files[i], 0, NULL))
            g_ptr_array_add(stems, g_strndup(files[i], strrchr(files[i], '.') - files[i]));
        else
            reader_warn(reader, files[i],
                        "the package format ignores a file with such a name; to make it a test, "
                        "use only letters, digits and _ . -");
    }
    g_ptr_array_sort(stems, compare_stems);
    return stems;
}

static bool read_folder(const TestListing *listing, const char *folder)
{
    g_autoptr(GPtrArray) stems = find_stems(listing->data->reader, folder);
    for (guint i = 0; i < stems->len; i++)
        if (i == 0 || strcmp(stems->pdata[i], stems->pdata[i - 1]) != 0)
            read_test(listing, stems->pdata[i]);
    return stems->len > 0;
}

static void report_missing_tests(const Reader *reader, bool has_samples, bool has_secrets)
{
    bool is_enough = has_secrets || (has_samples && reader->is_for_verify);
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

/* data/ may hold scripts, but tests only in the folders that the format or BAPCtools knows. */
static void check_data_folder(Reader *reader)
{
    static const char known[] = "^data/(sample|secret|(in)?valid_(input|output|answer)s?|bad|fuzz|"
                                "testing_tool_test|(test_group|testdata)\\.yaml)$";
    /* A bad link in a folder that nothing reads is no mistake. */
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *reader;
    quiet.findings = unheard;
    g_auto(GStrv) names = reader_list(&quiet, ICPC_DATA);
    for (size_t i = 0; names[i]; i++) {
        if (g_regex_match_simple(known, names[i], G_REGEX_RAW, 0))
            continue;
        g_auto(GStrv) files = reader_walk(&quiet, names[i]);
        bool has_tests = g_str_has_suffix(names[i], ".in");
        for (size_t j = 0; files[j]; j++)
            has_tests |= g_str_has_suffix(files[j], ".in");
        if (has_tests)
            reader_warn(reader, names[i],
                        "tests here are not run; move them to data/secret, or "
                        "out of data");
        else if (g_regex_match_simple("/test[-_]?(data|group)s?\\.ya?ml", names[i],
                                      G_REGEX_RAW | G_REGEX_CASELESS, 0))
            check_other_file(reader, names[i]);
    }
}

static void read_validator_test(const IcpcData *data, const char *input, ValidatorTestKind kind)
{
    Reader *reader = data->reader;
    g_autofree char *stem = g_strndup(input, strlen(input) - strlen(".in"));
    g_autofree char *answer = g_strconcat(stem, ".ans", NULL);
    g_autofree char *output = g_strconcat(stem, ".out", NULL);
    g_autofree char *name = g_utf8_make_valid(stem + strlen(ICPC_DATA "/"), -1);
    g_autoptr(IcpcSettings) settings = icpc_settings_of_test(data, stem);
    Test *test = test_new(name, NULL, NULL);
    ValidatorTest *added = verify_data_add_validator_test(reader->verify_data, test, kind);
    test_set_file(&test->input, reader_asset(reader, input, "input"));
    g_strfreev(test->arguments);
    test->arguments = g_strdupv(settings->arguments);
    g_strfreev(test->checker_arguments);
    test->checker_arguments = g_strdupv(settings->checker_arguments);
    add_files(reader, stem, test);
    if (kind == VALIDATOR_TEST_INVALID_INPUT)
        return;
    test_set_file(&test->answer, reader_asset(reader, answer, "answer"));
    added->output = reader_asset(reader, output, "output");
}

/* The drafts have these folders' names in the plural. */
static void read_validator_tests(const IcpcData *data)
{
    static const char *const patterns[] = {
        [VALIDATOR_TEST_INVALID_INPUT] = "^data/invalid_inputs?$",
        [VALIDATOR_TEST_INVALID_OUTPUT] = "^data/invalid_outputs?$",
        [VALIDATOR_TEST_VALID_OUTPUT] = "^data/valid_outputs?$",
    };
    g_auto(GStrv) folders = reader_list(data->reader, ICPC_DATA);
    for (size_t i = 0; folders[i]; i++) {
        if (g_regex_match_simple("^data/(invalid_answers?|bad)$", folders[i], G_REGEX_RAW, 0))
            reader_warn(data->reader, folders[i],
                        "Agon does not run these tests, which are for "
                        "BAPCtools; try them with bt validate");
        for (ValidatorTestKind kind = 0; kind < G_N_ELEMENTS(patterns); kind++) {
            if (!g_regex_match_simple(patterns[kind], folders[i], G_REGEX_RAW, 0))
                continue;
            g_auto(GStrv) files = reader_walk(data->reader, folders[i]);
            for (size_t j = 0; files[j]; j++)
                if (g_str_has_suffix(files[j], ".in") && !strstr(files[j], ".files/"))
                    read_validator_test(data, files[j], kind);
        }
    }
}

GArray *icpc_tests_read(const IcpcData *data)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TestListing listing = {data, g_array_new(false, false, sizeof(IcpcPlace)), numbers};
    g_array_set_clear_func(listing.places, place_clear);
    bool has_samples = read_folder(&listing, ICPC_DATA "/sample");
    report_missing_tests(data->reader, has_samples, read_folder(&listing, ICPC_DATA "/secret"));
    check_data_folder(data->reader);
    if (data->reader->is_for_verify)
        read_validator_tests(data);
    return listing.places;
}
