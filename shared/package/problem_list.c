#include "shared/package/problem_list.h"

#include "shared/base/files.h"
#include "shared/base/yaml_file.h"
#include "shared/package/package.h"
#include "shared/package/problem_yaml.h"

#include <string.h>

#define MAX_PROBLEMS 1000
#define LETTERS 26

static void entry_free(void *data)
{
    ProblemEntry *entry = data;
    g_free(entry->id);
    g_free(entry->path);
    g_free(entry->label);
    g_free(entry->name);
    g_free(entry->color);
    g_free(entry->listed_in);
    g_free(entry);
}

static ProblemEntry *add_entry(GPtrArray *entries, const char *id, const char *path)
{
    ProblemEntry *entry = g_new0(ProblemEntry, 1);
    entry->id = id ? g_utf8_make_valid(id, -1) : NULL;
    entry->path = g_strdup(path);
    g_ptr_array_add(entries, entry);
    return entry;
}

char *problem_list_label_at(guint position)
{
    GString *label = g_string_new(NULL);
    for (guint rest = position + 1; rest > 0; rest = (rest - 1) / LETTERS)
        g_string_prepend_c(label, (char)('A' + (rest - 1) % LETTERS));
    return g_string_free(label, false);
}

GPtrArray *problem_list_of(const char *id, const char *path)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    ProblemEntry *entry = add_entry(entries, id, path);
    entry->label = g_strdup(entry->id);
    return entries;
}

/* Real problem sets have folders of slides, tools and samples beside the problems. */
static bool may_be_meant_as_package(const char *path)
{
    g_auto(GStrv) names = folder_list(path, NULL);
    if (!names)
        return g_file_test(path, G_FILE_TEST_IS_DIR | G_FILE_TEST_IS_SYMLINK);
    g_autofree char *nested = g_build_filename(path, names[0], NULL);
    for (size_t i = 0; names[i]; i++)
        if (g_regex_match_simple("^(problem|statement|test|submissions|solution)", names[i],
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return true;
    return !names[0] || (!names[1] && package_is_at(nested));
}

/* An archive that lies beside the folder that it was unpacked into. */
static bool is_unpacked(const char *path)
{
    const char *dot = strrchr(name_base(path), '.');
    g_autofree char *folder = dot ? g_strndup(path, dot - path) : NULL;
    return folder && !g_file_test(path, G_FILE_TEST_IS_DIR) && package_is_at(folder);
}

GPtrArray *problem_list_scan(const char *folder, Findings *findings)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) names = folder_list(folder, NULL);
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (is_unpacked(path))
            continue;
        if (package_is_at(path)) {
            g_autofree char *id = package_id(path);
            ProblemEntry *entry = add_entry(entries, id, path);
            entry->label = problem_list_label_at(entries->len - 1);
        } else if (may_be_meant_as_package(path)) {
            findings_warn(findings, path, 0,
                          "passed over, since it is not a problem package; one has a problem.yaml "
                          "or tests directly in it");
        }
    }
    return entries;
}

static void read_id(const Value *value, const Key *key, void *field)
{
    if (strchr(value->text, '/') || value->text[0] == '.')
        value_error(value, "the id is \"%s\"; write just the name of a folder in problems/",
                    value->text);
    else
        key_read_text(value, key, field);
}

static void read_label(const Value *value, const Key *key, void *field)
{
    if (g_regex_match_simple("^[-\\p{L}\\p{N}_.]{1,16}$", value->text, 0, 0))
        key_read_line(value, key, field);
    else
        value_error(value, "%s is \"%s\"; write up to 16 letters and digits, like A or B2",
                    value->key, value->text);
}

/* A colour's name is of more use to those who carry the balloons. */
static void read_rgb(const Value *value, const Key *key, void *field)
{
    if (!*(char **)field)
        key_read_line(value, key, field);
}

static const Key entry_keys[] = {
    {"id", KEY_FIELD(read_id, ProblemEntry, id, char *), .also = "short_name", .is_required = true},
    {"label", KEY_FIELD(read_label, ProblemEntry, label, char *), .also = "letter"},
    {"name", KEY_FIELD(problem_yaml_read_name, ProblemEntry, name, char *)},
    {"color", KEY_LINE(ProblemEntry, color), .also = "colour"},
    {"rgb", KEY_FIELD(read_rgb, ProblemEntry, color, char *)},
    {"time_limit", KEY_DURATION(ProblemEntry, time_limit_ms), TIME_LIMIT_RANGE},
    {"memory_limit", KEY_KIB(ProblemEntry, memory_kib), .also = "memory", MEMORY_LIMIT_RANGE},
    {"output_limit", KEY_BYTES(ProblemEntry, output_bytes), OUTPUT_LIMIT_RANGE},
    {"code_limit", KEY_BYTES(ProblemEntry, source_bytes), SOURCE_LIMIT_RANGE},
    {"checker_accepts_anything", KEY_FLAG(ProblemEntry, checker_accepts_anything)},
    {"ordinal", KEY_COUNT(ProblemEntry, ordinal), .most = INT32_MAX},
    {"uuid", KEY_IGNORED},
    {"test_data_count", KEY_IGNORED},
    {"max_score", KEY_IGNORED},
    {"package", KEY_IGNORED},
    {"statement", KEY_IGNORED},
    {"attachments", KEY_IGNORED},
    {0},
};

static void read_entry(const Value *value, const char *folder, GPtrArray *entries)
{
    ProblemEntry *entry = add_entry(entries, NULL, NULL);
    entry->ordinal = UINT32_MAX;
    entry->listed_in = g_strdup(value->document->path);
    entry->line = value->line;
    if (value->kind == VALUE_TEXT)
        read_id(value, NULL, &entry->id);
    else
        keys_read(value, entry_keys, entry);
    if (!entry->id) {
        g_ptr_array_remove_index(entries, entries->len - 1);
        return;
    }
    entry->path = g_build_filename(folder, entry->id, NULL);
    g_autofree char *archive = g_strconcat(entry->path, ".zip", NULL);
    if (!g_file_test(entry->path, G_FILE_TEST_EXISTS) && package_is_at(archive)) {
        g_free(entry->path);
        entry->path = g_steal_pointer(&archive);
    }
}

static int compare_ordinals(const void *a, const void *b)
{
    uint32_t x = (*(const ProblemEntry *const *)a)->ordinal;
    uint32_t y = (*(const ProblemEntry *const *)b)->ordinal;
    return (x > y) - (x < y);
}

/* The table maps each folded text to the entry that had it first. */
static void check_unique(GHashTable *seen, const char *what, const char *text,
                         const ProblemEntry *entry, Findings *findings)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    const ProblemEntry *earlier = g_hash_table_lookup(seen, folded);
    if (earlier)
        findings_error(findings, entry->listed_in, entry->line,
                       "the problem on line %u has the %s %s too; give each its own", earlier->line,
                       what, text);
    else
        g_hash_table_insert(seen, g_steal_pointer(&folded), (void *)entry);
}

static void label_entries(GPtrArray *entries, Findings *findings)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_sort(entries, compare_ordinals);
    for (guint i = 0; i < entries->len; i++) {
        ProblemEntry *entry = entries->pdata[i];
        if (!entry->label)
            entry->label = problem_list_label_at(i);
        check_unique(ids, "id", entry->id, entry, findings);
        check_unique(labels, "label", entry->label, entry, findings);
    }
}

GPtrArray *problem_list_load(const char *path, const char *folder, Findings *findings)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(Document) document = yaml_file_load(path, findings);
    if (!document)
        return entries;
    const Value *list = document->root;
    /* As older contest packages have it. */
    if (value_count(list) == 1 && value_find(list, "problems"))
        list = value_at(list, 0);
    if (!value_expect(list, VALUE_LIST))
        return entries;
    if (value_count(list) == 0 || value_count(list) > MAX_PROBLEMS) {
        value_error(list, "this lists %u problems; list from 1 to %d", value_count(list),
                    MAX_PROBLEMS);
        return entries;
    }
    for (guint i = 0; i < value_count(list); i++)
        read_entry(value_at(list, i), folder, entries);
    label_entries(entries, findings);
    return entries;
}
