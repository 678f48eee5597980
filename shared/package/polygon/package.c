/* Packages from Codeforces Polygon: full ones, and standard ones, which leave generated tests and
 * all answers to be computed. Their scripts and Windows binaries are never used. */
#include "shared/package/formats.h"

#include "shared/base/keys.h"
#include "shared/package/polygon/polygon.h"

#include <string.h>

/* Polygon states none. */
#define OUTPUT_LIMIT_BYTES (256 * MIB)
#define MOST_PASSES 2

bool polygon_package_is_at(Reader *reader)
{
    return reader_has(reader, POLYGON_FILE);
}

/* NULL for a standard stream. */
static char *read_file_name(const Value *judging, const char *attribute)
{
    const Value *value = xml_find(judging, attribute);
    if (!value || g_regex_match_simple("^(std(in|out)|standard (in|out)put)$", value->text, 0, 0))
        return NULL;
    if (!asset_name_is_safe(value->text) || strchr(value->text, '/'))
        value_error(value, "%s is \"%s\"; write just a file's name", attribute, value->text);
    return g_strdup(value->text);
}

static void read_running(Problem *problem, const Value *judging)
{
    static const Key passes = {"run-count", .least = 1, .most = MOST_PASSES};
    problem->input_file = read_file_name(judging, "input-file");
    problem->output_file = read_file_name(judging, "output-file");
    const Value *count = xml_find(judging, passes.name);
    if (count)
        key_read_count(count, &passes, &problem->passes);
    if (count && problem->passes > 1 && !problem->interactor)
        value_refuse(count, "several runs without an interactor");
    if (strcmp(xml_text(judging, "treat-points-from-checker-as-percent"), "true") == 0)
        problem->checker_full_points = POINTS(100);
}

static void read_limit(const Value *testset, const Key *key, int64_t *out)
{
    const Value *value = xml_find(xml_find(testset, key->name), XML_TEXT);
    if (!value) {
        value_error(testset, "%s is missing; export the package again", key->name);
        return;
    }
    Value named = *value;
    named.key = key->name;
    key->read(&named, key, out);
}

static void read_limits(Limits *limits, const Value *testset)
{
    static const Key time = {"time-limit", key_read_duration, .unit = 1, .least = 1,
                             .most = 10 * MS_PER_MIN};
    static const Key memory = {"memory-limit", key_read_kib, .unit = 1, .least = MIB,
                               .most = 64 * GIB};
    read_limit(testset, &time, &limits->time_ms);
    read_limit(testset, &memory, &limits->memory_kib);
    limits->output_bytes = OUTPUT_LIMIT_BYTES;
}

static const Value *choose_testset(const Value *root)
{
    g_autoptr(GPtrArray) testsets = xml_find_all(root, "judging/testset");
    const Value *chosen = NULL;
    for (guint i = 0; i < testsets->len; i++) {
        const Value *testset = testsets->pdata[i];
        const char *name = xml_text(testset, "name");
        if (strcmp(name, "tests") == 0 || testsets->len == 1)
            chosen = testset;
        else if (strcmp(name, "pretests") != 0 && xml_find(testset, "tests/test"))
            value_error(testset,
                        "Agon does not support a second testset, such as \"%s\"; move its tests "
                        "into a group of the testset \"tests\"",
                        name);
    }
    if (!chosen)
        value_error(root, "there is no testset called \"tests\"; export the package again");
    return chosen;
}

void polygon_package_read(Reader *reader)
{
    g_autoptr(Document) document = xml_file_load(reader, POLYGON_FILE);
    const Value *testset = document ? choose_testset(document->root) : NULL;
    if (!testset)
        return;
    g_autoptr(GHashTable) generators = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) test_elements = g_ptr_array_new();
    Polygon polygon = {reader, document->root, NULL, generators, test_elements};
    reader->problem->protocol = PROTOCOL_TESTLIB;
    read_limits(&reader->problem->limits, testset);
    polygon_read_programs(&polygon);
    read_running(reader->problem, xml_find(document->root, "judging"));
    polygon_read_tests(&polygon, testset);
    polygon_read_scoring(&polygon, testset);
    polygon_read_validators(&polygon);
    polygon_read_statements(&polygon);
}
