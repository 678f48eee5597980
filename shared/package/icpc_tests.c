#include "shared/package/icpc_tests.h"

#include "shared/base/keys.h"
#include "shared/base/spelling.h"
#include "shared/package/test_files.h"

#include <string.h>

#define DATA "data/"

typedef struct {
    Reader *reader;
    char *const *problem_arguments;
    GHashTable *arguments_by_folder;
} TestData;

/* Of a folder or of one test. */
typedef struct {
    const Value *arguments;
} TestSettings;

static void read_grading(const Value *value, const Key *key, void *target)
{
    if (!spelling_matches(value->text, "default"))
        value_refuse(value, "a custom grader");
}

/* The other flags say how scores add up, or which of several failures is shown. */
static void read_grader_flags(const Value *value, const Key *key, void *target)
{
    static const char *const forgiving[] = {"always_accept", "accept_if_any_accepted",
                                            "ignore_sample", NULL};
    g_auto(GStrv) flags = NULL;
    key_read_words(value, key, &flags);
    for (size_t i = 0; flags && flags[i]; i++)
        if (g_strv_contains(forgiving, flags[i]))
            value_refuse(value, flags[i]);
}

static void read_on_reject(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"break", "continue"};
    if (value_choose(value, choices, G_N_ELEMENTS(choices)) == 1)
        value_warn(value, "on_reject is continue, but a run gets the verdict of its first failed "
                          "test; remove the key");
}

static void read_arguments(const Value *value, const Key *key, void *field)
{
    if (value->kind == VALUE_MAP)
        value_refuse(value, "a choice among the validators");
    else
        key_keep_value(value, key, field);
}

static const Key settings_keys[] = {
    {"output_validator_args", KEY_FIELD(read_arguments, TestSettings, arguments, const Value *),
     .also = "output_validator_flags"},
    {"grading", .read = read_grading},
    {"grader_flags", .read = read_grader_flags},
    {"on_reject", .read = read_on_reject},
    {"args", KEY_UNSUPPORTED("command-line arguments for submissions")},
    {"static_validation_score", KEY_UNSUPPORTED("static validation")},
    {"static_validator_args", KEY_IGNORED},
    {"input_validator_args", KEY_IGNORED, .also = "input_validator_flags"},
    {"input_visualizer_args", KEY_IGNORED},
    {"output_visualizer_args", KEY_IGNORED},
    {"full_feedback", KEY_IGNORED},
    {"hint", KEY_IGNORED},
    {"description", KEY_IGNORED},
    /* These have a meaning only with type: scoring. */
    {"accept_score", KEY_IGNORED},
    {"reject_score", KEY_IGNORED},
    {"range", KEY_IGNORED},
    {"max_score", KEY_IGNORED},
    {"score_aggregation", KEY_IGNORED},
    {"require_pass", KEY_IGNORED},
    {0},
};

static bool mentions_arguments(const Value *map)
{
    for (guint i = 0; i < value_count(map); i++) {
        const Key *key = keys_find(settings_keys, value_at(map, i)->key);
        if (key && key->read == read_arguments)
            return true;
    }
    return false;
}

/* Replaces *arguments if the file is there and gives some. */
static void read_settings(const TestData *data, const char *stem, const char *ending,
                          GStrv *arguments)
{
    g_autofree char *name = g_strconcat(stem, ending, NULL);
    g_autoptr(Document) document = reader_yaml(data->reader, name);
    if (!document)
        return;
    TestSettings settings = {0};
    keys_read(document->root, settings_keys, &settings);
    /* An empty value clears what is inherited. */
    if (!mentions_arguments(document->root))
        return;
    g_strfreev(*arguments);
    *arguments =
        test_files_read_arguments(data->reader, data->problem_arguments, settings.arguments);
}

/* For whatever lies in the same folder as the name. A loan. */
static GStrv inherited_arguments(const TestData *data, const char *name)
{
    if (!strchr(name, '/'))
        return (GStrv)data->problem_arguments;
    g_autofree char *folder = g_path_get_dirname(name);
    GStrv arguments = g_hash_table_lookup(data->arguments_by_folder, folder);
    if (arguments)
        return arguments;
    arguments = g_strdupv(inherited_arguments(data, folder));
    read_settings(data, folder, "/testdata.yaml", &arguments);
    read_settings(data, folder, "/test_group.yaml", &arguments);
    g_hash_table_insert(data->arguments_by_folder, g_steal_pointer(&folder), arguments);
    return arguments;
}

static void read_test(const TestData *data, const char *stem)
{
    const Reader *reader = data->reader;
    g_autofree char *input = g_strconcat(stem, ".in", NULL);
    g_autofree char *answer = g_strconcat(stem, ".ans", NULL);
    g_autofree char *files = g_strconcat(stem, ".files", NULL);
    if (reader_has(reader, files))
        reader_error(reader, files,
                     "Agon does not support files as a test's input; do without them");
    g_auto(GStrv) arguments = g_strdupv(inherited_arguments(data, stem));
    read_settings(data, stem, ".yaml", &arguments);
    test_files_add(reader, &(TestFiles){
                               .name = stem + strlen(DATA),
                               .input = input,
                               .answer = answer,
                               .is_sample = g_str_has_prefix(stem, DATA "sample/"),
                               .arguments = arguments,
                           });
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

static bool read_folder(const TestData *data, const char *folder)
{
    g_autoptr(GPtrArray) stems = find_stems(data->reader, folder);
    for (guint i = 0; i < stems->len; i++)
        if (i == 0 || strcmp(stems->pdata[i], stems->pdata[i - 1]) != 0)
            read_test(data, stems->pdata[i]);
    return stems->len > 0;
}

void icpc_tests_read(Reader *reader, char *const *arguments)
{
    g_autoptr(GHashTable) by_folder =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    const TestData data = {reader, arguments, by_folder};
    read_folder(&data, DATA "sample");
    if (!read_folder(&data, DATA "secret"))
        reader_error(reader, DATA "secret",
                     "there are no tests; add NAME.in and NAME.ans for each");
}
