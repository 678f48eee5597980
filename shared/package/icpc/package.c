/* The ICPC problem package format, legacy and 2025-09, with DOMjudge's and PC2's additions. */
#include "shared/package/formats.h"

#include "shared/package/examples.h"
#include "shared/package/icpc/groups.h"
#include "shared/package/icpc/pc2.h"
#include "shared/package/programs.h"
#include "shared/package/unused_files.h"

#include <string.h>

typedef struct {
    char *name;
    char *color;
    int64_t time_ms;
    const Value *run_program;
    const Value *compare_program;
} DomjudgeIni;

static void read_points(const Value *value, const Key *key, void *target)
{
    Score points = 0;
    if (!score_parse(value->text, &points) || points != POINTS(1))
        value_warn(value, "points is not used, so the problem weighs no more than another in the "
                          "standings; remove the key");
}

static void read_permission(const Value *value, const Key *key, void *target)
{
    bool is_allowed = true;
    key_read_flag(value, key, &is_allowed);
    if (!is_allowed)
        value_warn(value,
                   "%s is not used, so the problem is open and judged like any other; "
                   "remove the key, or leave the problem out of the contest",
                   value->key);
}

static const Key ini_keys[] = {
    {"name", KEY_LINE(DomjudgeIni, name)},
    {"timelimit", KEY_DURATION(DomjudgeIni, time_ms), TIME_LIMIT_RANGE},
    {"color", KEY_LINE(DomjudgeIni, color)},
    {"special_run", KEY_VALUE(DomjudgeIni, run_program)},
    {"special_compare", KEY_VALUE(DomjudgeIni, compare_program)},
    {"special_compare_args", KEY_UNSUPPORTED("a compare script of a DOMjudge server")},
    {"points", .read = read_points},
    {"allow_submit", .read = read_permission},
    {"allow_judge", .read = read_permission},
    {"externalid", KEY_IGNORED, .also = "probid short_name"}, /* The contest names its problems. */
    {0},
};

/* The key names a program on the server. That is no loss if it is the server's usual one, or if the
 * export has put it into the package as the validator. */
static void check_server_program(const Reader *reader, const Value *id, const char *usual_id,
                                 bool is_validator)
{
    g_autofree char *folder = id ? g_build_filename("output_validators", id->text, NULL) : NULL;
    if (id && strcmp(id->text, usual_id) != 0 &&
        !(is_validator && reader_has_folder(reader, folder))) {
        g_autofree char *feature = g_strdup_printf("a %s script of a DOMjudge server", usual_id);
        value_refuse(id, feature);
    }
}

static void compare_with_yaml(const Value *map, const DomjudgeIni *ini, const ProblemYaml *yaml)
{
    if (ini->name && yaml->name && strcmp(ini->name, yaml->name) != 0)
        value_warn(value_find(map, "name"),
                   "name is \"%s\", but \"%s\" in problem.yaml, which counts; make them agree",
                   ini->name, yaml->name);
    if (ini->time_ms && yaml->limits.time_ms && ini->time_ms != yaml->limits.time_ms)
        value_warn(value_find(map, "timelimit"),
                   "the time limit is %s, but %s in problem.yaml, which counts; make them agree",
                   format_limit(ini->time_ms).text, format_limit(yaml->limits.time_ms).text);
}

/* It gives only what problem.yaml does not. */
static void read_domjudge_ini(const Reader *reader, ProblemYaml *yaml)
{
    g_autoptr(Document) document = reader_assignments(reader, DOMJUDGE_INI);
    if (!document)
        return;
    DomjudgeIni ini = {0};
    keys_read(document->root, ini_keys, &ini);
    bool is_interactive = yaml->types & TYPE_INTERACTIVE;
    check_server_program(reader, ini.run_program, "run", is_interactive);
    check_server_program(reader, ini.compare_program, "compare",
                         !is_interactive && yaml->validation == VALIDATION_CUSTOM);
    compare_with_yaml(document->root, &ini, yaml);
    if (!yaml->name)
        yaml->name = g_steal_pointer(&ini.name);
    if (!yaml->limits.time_ms)
        yaml->limits.time_ms = ini.time_ms;
    reader->problem->color = ini.color;
    g_free(ini.name);
}

static void compare_types(const Reader *reader, const ProblemYaml *yaml)
{
    if (yaml->types & TYPE_CHECKER_SCORES && !(yaml->types & TYPE_SCORING))
        reader_warn(reader, "problem.yaml",
                    "the validator's scores are not used, since the "
                    "problem is pass-fail; write type: scoring");
    if (yaml->passes > 1 && !(yaml->types & TYPE_MULTI_PASS))
        reader_warn(reader, "problem.yaml",
                    "validation_passes is not used, since the problem has "
                    "one pass; write type: multi-pass, or remove the key");
}

static ProblemYaml *read_settings(Reader *reader)
{
    Document *document = reader_yaml(reader, "problem.yaml");
    icpc_settings_split_flags(document);
    const Value *pc2_keys = icpc_pc2_take_keys(document);
    ProblemYaml *yaml = problem_yaml_read_document(reader, document);
    if (pc2_keys)
        icpc_pc2_apply(pc2_keys, yaml);
    read_domjudge_ini(reader, yaml);
    compare_types(reader, yaml);
    return yaml;
}

/* Files with names that the format knows, but which it does not read as they are. */
static void warn_of_unread_files(const Reader *reader)
{
    static const char *const places[][2] = {
        {"testdata.yaml", "data/"},
        {"test_group.yaml", "data/secret/"},
        {"submissions.yaml", "submissions/"},
        {"input_validator", "input_validators/"},
        {"static_validators", "static_validator/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (reader_has(reader, places[i][0]))
            reader_warn(reader, places[i][0], "this is not used here; the format has it in %s",
                        places[i][1]);
    if (reader_has(reader, "graders") && !reader->problem->grader)
        reader_warn(reader, "graders",
                    "this is not used; write grading: custom in the "
                    "testdata.yaml of its groups, or remove it");
}

bool icpc_package_is_at(Reader *reader)
{
    if (reader_has(reader, "data/secret") || reader_has(reader, "data/sample") ||
        reader_has(reader, DOMJUDGE_INI))
        return true;
    /* One whose tests are still to be generated. */
    return reader_has(reader, "problem.yaml") && !reader_has(reader, "tests") &&
           (reader_has(reader, "problem_statement") || reader_has(reader, "input_validators"));
}

void icpc_package_read(Reader *reader)
{
    unused_files_refuse_other_format(reader);
    g_autoptr(ProblemYaml) yaml = read_settings(reader);
    reader->problem->shows_submitted_files = !yaml->is_legacy;
    reader->problem->has_joint_output_limit = !yaml->is_legacy && !yaml->is_draft;
    g_auto(GStrv) arguments = problem_yaml_apply(yaml, reader);
    g_autoptr(Constants) constants = constants_read(reader);
    g_auto(IcpcData) data = icpc_data_new(reader, yaml, constants, arguments);
    g_autoptr(GArray) places = icpc_tests_read(&data);
    bool has_legacy_groups = *data.scheme ? *data.scheme == SCHEME_LEGACY : yaml->is_legacy;
    (has_legacy_groups ? icpc_groups_read_legacy : icpc_groups_read)(&data, places);
    warn_of_unread_files(reader);
    examples_read_icpc(reader);
    programs_read_solutions(reader, yaml->is_legacy ? LABELS_LEGACY : LABELS_STRICT);
    /* Juries keep the inputs that they wrote by hand in manual-tests/, and copy them into data/. */
    unused_files_report(reader, "^(data|graders|input_validator|manual[-_].*)$");
    reader->problem->pending->timing.expects_pypy = true;
    constants_fill_problem(constants, reader);
}
