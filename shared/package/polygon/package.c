/* Packages from Codeforces Polygon: full ones, and standard ones, which leave generated tests and
 * all answers to be computed. Their scripts and Windows binaries are never used. */
#include "shared/package/formats.h"

#include "shared/base/keys.h"
#include "shared/package/polygon/polygon.h"

#include <string.h>

/* Polygon states none. */
#define OUTPUT_LIMIT_BYTES (256 * MIB)
#define MAX_PASSES 2

/* Importers for other judges give it the second name. */
static const char *find_xml(const Reader *reader)
{
    return reader_has(reader, "problem.xml") ? "problem.xml" : "problem.xml.polygon";
}

bool polygon_package_is_at(Reader *reader)
{
    return reader_has(reader, find_xml(reader));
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

static void read_passes(Problem *problem, const Value *root)
{
    static const Key key = {"run-count", .least = 1, .most = MAX_PASSES};
    const Value *count = xml_find(root, "judging/run-count");
    const Value *tag = xml_find_text(root, "tags/tag/value", "run-twice");
    const Value *runs = xml_find(root, "assets/interactor/runs");
    if (count)
        key_read_count(count, &key, &problem->passes);
    else if (tag)
        problem->passes = MAX_PASSES;
    if (problem->passes == 1) {
        if (tag || xml_find_text(runs, "run/" XML_TEXT, "2"))
            value_warn(tag ? tag : runs,
                       "this asks for two runs, but a submission runs once; set run-count to 2");
        return;
    }
    if (!problem->interactor)
        value_refuse(count ? count : tag, "several runs without an interactor");
    if (runs && !xml_find_text(runs, "run/" XML_TEXT, "1"))
        value_refuse(runs, "a first run without the interactor");
    /* The tag alone is the older way to ask for two interactive runs. */
    problem->is_last_pass_batch = count && !xml_find_text(runs, "run/" XML_TEXT, "2");
}

static void read_running(Problem *problem, const Value *root)
{
    const Value *judging = xml_find(root, "judging");
    const Value *tag = xml_find_text(root, "tags/tag/value", "interactive");
    problem->input_file = read_file_name(judging, "input-file");
    problem->output_file = read_file_name(judging, "output-file");
    if (problem->interactor && (problem->input_file || problem->output_file))
        value_warn(judging, "the interactor talks over the standard streams, not through these "
                            "files; clear input-file and output-file");
    if (tag && !problem->interactor)
        value_warn(tag, "the tag says interactive, but there is no interactor; add one in "
                        "Polygon, or remove the tag");
    read_passes(problem, root);
    if (xml_find_text(judging, "treat-points-from-checker-as-percent", "true"))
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
        if ((strcmp(name, "tests") == 0 && !chosen) || testsets->len == 1)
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

/* Juries add these for other judges. All that Agon reads is in problem.xml. */
static void report_other_settings(const Reader *reader)
{
    static const char *const valuers[] = {"valuer.cfg", "files/valuer.cfg"};
    for (size_t i = 0; i < G_N_ELEMENTS(valuers); i++)
        if (reader_has(reader, valuers[i]))
            reader_report(reader, reader->problem->is_scored ? SEVERITY_WARNING : SEVERITY_ERROR,
                          valuers[i],
                          "these scores for ejudge are not used; give the tests points and groups "
                          "in Polygon, and remove this file");
    if (reader_has(reader, "problem.yaml"))
        reader_warn(reader, "problem.yaml",
                    "this is not used in a Polygon package; set limits in the contest's "
                    "problems.yaml, and the rest in Polygon");
}

/* Uploading such a program to Polygon does not put it to use. */
static void report_unchosen(const Value *root, const char *path, const char *role, const char *cure)
{
    g_autoptr(GPtrArray) files = xml_find_all(root, path);
    for (guint i = 0; i < files->len; i++) {
        const Value *file = files->pdata[i];
        if (g_regex_match_simple(role, name_base(file->text), G_REGEX_CASELESS, 0))
            value_warn(file, "%s is not used as the %s; %s, or remove it", file->text, role, cure);
    }
}

void polygon_package_read(Reader *reader)
{
    g_autoptr(Document) document = xml_file_load(reader, find_xml(reader));
    if (!document)
        return;
    polygon_check_elements(document->root);
    const Value *testset = choose_testset(document->root);
    if (!testset)
        return;
    g_autoptr(GHashTable) generators = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) test_elements = g_ptr_array_new();
    Polygon polygon = {reader, document->root, NULL, generators, test_elements};
    reader->problem->protocol = PROTOCOL_TESTLIB;
    read_limits(&reader->problem->limits, testset);
    polygon_read_programs(&polygon);
    read_running(reader->problem, document->root);
    polygon_read_tests(&polygon, testset);
    polygon_read_scoring(&polygon, testset);
    polygon_read_validators(&polygon, testset);
    polygon_read_statements(&polygon);
    report_other_settings(reader);
    if (!reader->problem->interactor)
        report_unchosen(document->root, "files/executables/executable/source/path", "interactor",
                        "choose it in Polygon");
    if (reader->problem->includes->len == 0)
        report_unchosen(document->root, "files/resources/file/path", "grader",
                        "mark it in Polygon as a resource for solutions");
}
