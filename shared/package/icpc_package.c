/* The ICPC problem package format, legacy and 2025-09, with DOMjudge's additions. */
#include "shared/package/formats.h"

#include "shared/package/examples.h"
#include "shared/package/icpc_groups.h"
#include "shared/package/programs.h"

typedef struct {
    char *name;
    char *color;
    int64_t time_ms;
} DomjudgeIni;

static const Key ini_keys[] = {
    {"name", KEY_LINE(DomjudgeIni, name)},
    {"timelimit", KEY_DURATION(DomjudgeIni, time_ms), TIME_LIMIT_RANGE},
    {"color", KEY_LINE(DomjudgeIni, color)},
    {"special_run", KEY_UNSUPPORTED("a run script of a DOMjudge server")},
    {"special_compare", KEY_UNSUPPORTED("a compare script of a DOMjudge server")},
    {"special_compare_args", KEY_UNSUPPORTED("a compare script of a DOMjudge server")},
    {"externalid", KEY_IGNORED, .also = "probid short_name"},
    {"allow_submit", KEY_IGNORED, .also = "allow_judge"},
    {"points", KEY_IGNORED},
    {0},
};

/* It gives only what problem.yaml does not. */
static void read_domjudge_ini(const Reader *reader, ProblemYaml *yaml)
{
    g_autoptr(Document) document = reader_assignments(reader, DOMJUDGE_INI);
    if (!document)
        return;
    DomjudgeIni ini = {0};
    keys_read(document->root, ini_keys, &ini);
    if (!yaml->name)
        yaml->name = g_steal_pointer(&ini.name);
    if (!yaml->limits.time_ms)
        yaml->limits.time_ms = ini.time_ms;
    reader->problem->color = ini.color;
    g_free(ini.name);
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
    g_autoptr(ProblemYaml) yaml = problem_yaml_read(reader);
    read_domjudge_ini(reader, yaml);
    g_auto(GStrv) arguments = problem_yaml_apply(yaml, reader);
    g_autoptr(Constants) constants = constants_read(reader);
    g_auto(IcpcData) data = icpc_data_new(reader, yaml, constants, arguments);
    g_autoptr(GArray) places = icpc_tests_read(&data);
    bool has_legacy_groups = *data.scheme ? *data.scheme == SCHEME_LEGACY : yaml->is_legacy;
    (has_legacy_groups ? icpc_groups_read_legacy : icpc_groups_read)(&data, places);
    examples_read_icpc(reader);
    programs_read_solutions(reader, yaml->is_legacy ? LABELS_LEGACY : LABELS_STRICT);
    reader->problem->pending->timing.expects_pypy = true;
    constants_fill_problem(constants, reader);
}
