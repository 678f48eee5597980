#include "shared/package/problem_yaml.h"

#include "shared/base/spelling.h"
#include "shared/base/yaml_file.h"
#include "shared/package/checkers.h"
#include "shared/package/includes.h"
#include "shared/package/statement.h"
#include "shared/package/test_files.h"
#include "shared/problem/judging.h"

#include <string.h>

#define MAX_POINTS 1000000000
#define MAX_COMPILER_CPU_MS (MAX_TOOL_WALL_MS / 3)
#define MAX_COMPILER_MEMORY_BYTES (2 * GIB)

static const char *const versions[] = {"legacy",  "legacy-icpc",   "2025-09", "2025-09-draft",
                                       "2023-07", "2023-07-draft", "draft"};

static const char *const protocols[] = {
    [PROTOCOL_ICPC] = "icpc", [PROTOCOL_TESTLIB] = "testlib", [PROTOCOL_BOCA] = "boca"};

/* The words of `type` and of `validation`. Packages mix the two up, so both take all. */
static const struct {
    const char *word;
    Type type;
    Validation validation;
} type_words[] = {
    {"pass-fail", .type = 0},
    {"scoring", .type = TYPE_SCORING},
    {"interactive", .type = TYPE_INTERACTIVE},
    {"multi-pass", .type = TYPE_MULTI_PASS},
    {"submit-answer", .type = TYPE_OUTPUT_ONLY},
    {"output-only", .type = TYPE_OUTPUT_ONLY},
    {"score", .type = TYPE_CHECKER_SCORES},
    {"default", .validation = VALIDATION_DEFAULT},
    {"custom", .validation = VALIDATION_CUSTOM},
};

static void read_version(const Value *value, const Key *key, void *target)
{
    ProblemYaml *yaml = target;
    int index = value_choose(value, versions, G_N_ELEMENTS(versions));
    yaml->is_legacy = index < 0 || g_str_has_prefix(versions[index], "legacy");
    yaml->is_draft = !yaml->is_legacy && !g_str_has_prefix(versions[index], "2025-09");
}

static bool take_type_word(ProblemYaml *yaml, const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(type_words); i++) {
        if (!spelling_matches(word, type_words[i].word))
            continue;
        yaml->types |= type_words[i].type;
        if (type_words[i].validation)
            yaml->validation = type_words[i].validation;
        return true;
    }
    return false;
}

static void read_type(const Value *value, const Key *key, void *target)
{
    g_auto(GStrv) words = NULL;
    key_read_words(value, key, &words);
    for (size_t i = 0; words && words[i]; i++)
        if (!take_type_word(target, words[i]))
            value_error(value, "%s is \"%s\", which is unknown; write %s", key->name, words[i],
                        key->feature);
    if (words && g_strv_contains((const char *const *)words, "pass-fail") &&
        g_strv_contains((const char *const *)words, "scoring"))
        value_warn(value, "%s is both pass-fail and scoring, and scoring counts; remove one",
                   key->name);
}

static void read_objective(const Value *value, const Key *key, void *target)
{
    if (!spelling_matches(value->text, "max"))
        value_refuse(value, "scores of which the lowest is best");
}

static void expect_map(const Value *value, const Key *key, void *target)
{
    value_expect(value, VALUE_MAP);
}

/* The format promises a compiler at least this much, so less than Agon gives is harmless. */
static void warn_of_compiler_limit(const Value *value, const char *given)
{
    value_warn(value,
               "%s is %s, but a compiler gets %s at most; be sure that this is enough, and "
               "remove the key",
               value->key, value->text, given);
}

static void read_compilation_time(const Value *value, const Key *key, void *target)
{
    int64_t time_ms = 0;
    key_read_duration(value, key, &time_ms);
    if (time_ms > MAX_COMPILER_CPU_MS)
        warn_of_compiler_limit(value, format_limit(MAX_COMPILER_CPU_MS).text);
}

static void read_compilation_memory(const Value *value, const Key *key, void *target)
{
    int64_t memory_bytes = 0;
    key_read_bytes(value, key, &memory_bytes);
    if (memory_bytes > MAX_COMPILER_MEMORY_BYTES)
        warn_of_compiler_limit(value, format_size(MAX_COMPILER_MEMORY_BYTES).text);
}

void problem_yaml_read_name(const Value *value, const Key *key, void *field)
{
    if (value->kind == VALUE_MAP && value_count(value) > 0)
        value = value_find(value, "en") ? value_find(value, "en") : value_at(value, 0);
    if (value->kind != VALUE_NONE)
        key_read_line(value, key, field);
}

bool problem_yaml_parse_score(const char *text, Score *out)
{
    g_autofree char *number = yaml_number_in_decimals(text);
    return score_parse(number, out);
}

void problem_yaml_read_points(const Value *value, const Key *key, void *field)
{
    Score points = 0;
    if (problem_yaml_parse_score(value->text, &points) && points >= 0 &&
        points <= POINTS(MAX_POINTS))
        *(Score *)field = points;
    else
        value_error(value, "%s is \"%s\"; write a number from 0 to %d", value->key, value->text,
                    MAX_POINTS);
}

void problem_yaml_read_patterns(const Value *value, const Key *key, void *field)
{
    if (value->kind != VALUE_TEXT) {
        key_read_words(value, key, field);
        return;
    }
    g_autofree char *text = g_strstrip(g_strdup(value->text));
    g_strfreev(*(GStrv *)field);
    *(GStrv *)field = g_regex_split_simple("[,\\s]+(?![^[]*\\])", text, 0, 0);
}

#define CORES_RANGE .least = 1, .most = 1024

static const Key grading_keys[] = {
    {"objective", .read = read_objective},
    {"accept_score", KEY_VALUE(ProblemYaml, grading.accept_score)},
    {"reject_score", KEY_VALUE(ProblemYaml, grading.reject_score)},
    {"range", KEY_VALUE(ProblemYaml, grading.range)},
    {"on_reject", KEY_VALUE(ProblemYaml, grading.on_reject)},
    {"show_test_data_groups", KEY_IGNORED}, /* The contest decides what teams see. */
    {0},
};

static const Key multiplier_keys[] = {
    {"ac_to_time_limit", KEY_IGNORED},
    {"time_limit_to_tle", KEY_IGNORED},
    {0},
};

static const Key limit_keys[] = {
    {"time_limit", KEY_DURATION(ProblemYaml, limits.time_ms), .also = "time timeout",
     TIME_LIMIT_RANGE},
    {"memory", KEY_KIB(ProblemYaml, limits.memory_kib), .also = "memory_limit", MEMORY_LIMIT_RANGE},
    {"output", KEY_BYTES(ProblemYaml, limits.output_bytes), .also = "output_limit",
     OUTPUT_LIMIT_RANGE},
    {"code", KEY_BYTES(ProblemYaml, limits.source_bytes), SOURCE_LIMIT_RANGE},
    {"processes", KEY_COUNT(ProblemYaml, limits.processes), CORES_RANGE},
    {"cores", KEY_COUNT(ProblemYaml, limits.cores), CORES_RANGE},
    {"validation_time", KEY_DURATION(ProblemYaml, checker_limits.time_ms), TIME_LIMIT_RANGE},
    {"validation_memory", KEY_KIB(ProblemYaml, checker_limits.memory_kib), MEMORY_LIMIT_RANGE},
    {"validation_output", KEY_BYTES(ProblemYaml, checker_limits.output_bytes), OUTPUT_LIMIT_RANGE},
    {"validation_passes", KEY_COUNT(ProblemYaml, passes), .also = "passes", .least = 1,
     .most = 1000},
    /* For deriving a time limit; solutions.c reads them. */
    {"time_multipliers", KEY_NESTED(multiplier_keys)},
    {"time_multiplier", KEY_IGNORED},
    {"time_safety_margin", KEY_IGNORED},
    {"time_resolution", KEY_IGNORED},
    {"compilation_time", .read = read_compilation_time, .unit = MS_PER_S, .most = MS_PER_HOUR},
    {"compilation_memory", .read = read_compilation_memory, MEMORY_LIMIT_RANGE},
    {0},
};

static const Key keys[] = {
    {"name", KEY_FIELD(problem_yaml_read_name, ProblemYaml, name, char *)},
    {"limits", KEY_NESTED(limit_keys)},
    {"problem_format_version", .read = read_version},
    {"type", .read = read_type,
     .feature = "pass-fail, scoring, interactive, multi-pass or output-only"},
    {"input_file", KEY_VALUE(ProblemYaml, input_file)},
    {"output_file", KEY_VALUE(ProblemYaml, output_file)},
    {"solution_file", KEY_VALUE(ProblemYaml, solution_file)},
    {"languages", KEY_VALUE(ProblemYaml, languages)},
    {"validation", .read = read_type, .feature = "default or custom"},
    {"validator_flags", KEY_VALUE(ProblemYaml, validator_flags), .also = "output_validator_args"},
    {"checker", KEY_VALUE(ProblemYaml, checker)},
    {"interactor", KEY_VALUE(ProblemYaml, interactor)},
    {"checker_protocol", KEY_ENUM(ProblemYaml, protocol, protocols)},
    {"checker_full_points", KEY_POINTS(ProblemYaml, checker_full_points)},
    {"points", KEY_POINTS(ProblemYaml, points)},
    {"subtasks", KEY_VALUE(ProblemYaml, subtasks)},
    {"grading", KEY_NESTED(grading_keys), .also = "scoring"},
    {"runner", KEY_VALUE(ProblemYaml, runner.program)},
    {"target", KEY_VALUE(ProblemYaml, runner.target)},
    {"files", KEY_VALUE(ProblemYaml, runner.files)},
    {"cases", KEY_VALUE(ProblemYaml, runner.cases)},
    {"failed_case_seconds", KEY_DURATION(ProblemYaml, runner.failed_case_ms),
     .also = "penalty_time", .unit = MS_PER_S, .least = 1, .most = 24 * MS_PER_HOUR},
    {"cores", KEY_COUNT(ProblemYaml, limits.cores), CORES_RANGE},
    {"libraries", KEY_UNSUPPORTED("libraries for submissions")},
    {"constants", .read = expect_map},   /* See constants.h. */
    {"allow_file_writing", KEY_IGNORED}, /* A run may always write to its own folder. */
    {"uuid", KEY_IGNORED},
    {"version", KEY_IGNORED},
    {"author", KEY_IGNORED},
    {"credits", KEY_IGNORED},
    {"source", KEY_IGNORED},
    {"source_url", KEY_IGNORED},
    {"license", KEY_IGNORED},
    {"rights_owner", KEY_IGNORED},
    {"embargo_until", KEY_IGNORED},
    {"keywords", KEY_IGNORED},
    {0},
};

/* Windows ignores letter case, and hides the .txt that its editor adds. */
static void refuse_similar_names(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "");
    for (size_t i = 0; names[i]; i++)
        if (g_regex_match_simple("^(?!problem\\.yaml$)(?i)problem\\.ya?ml(\\.txt)?$", names[i],
                                 G_REGEX_RAW, 0))
            reader_error(reader, names[i], "Agon does not read this name; call it problem.yaml");
}

ProblemYaml *problem_yaml_read(Reader *reader)
{
    return problem_yaml_read_document(reader, reader_yaml(reader, "problem.yaml"));
}

ProblemYaml *problem_yaml_read_document(Reader *reader, Document *document)
{
    ProblemYaml *yaml = g_new(ProblemYaml, 1);
    *yaml = (ProblemYaml){
        .document = document,
        .is_legacy = true,
        .limits = reader->problem->limits,
        .checker_limits = reader->problem->checker_limits,
        .protocol = PROTOCOL_COUNT,
    };
    yaml->limits.output_bytes = yaml->limits.source_bytes = 0;
    if (yaml->document)
        keys_read(yaml->document->root, keys, yaml);
    else
        refuse_similar_names(reader);
    if (!yaml->limits.source_bytes)
        yaml->limits.source_bytes = yaml->types & TYPE_OUTPUT_ONLY
                                        ? MAX_SOURCE_BYTES
                                        : reader->problem->limits.source_bytes;
    return yaml;
}

void problem_yaml_free(ProblemYaml *yaml)
{
    g_clear_pointer(&yaml->document, document_free);
    g_free(yaml->name);
    g_free(yaml);
}

static void read_timelimit_file(const Reader *reader)
{
    static const Key key = {"the time limit", TIME_LIMIT_RANGE};
    g_autofree char *text = reader_text(reader, ".timelimit");
    if (!text)
        return;
    g_autoptr(Document) document = reader_new_document(reader, ".timelimit");
    key_read_duration(document_add_text(document, document->root, key.name, g_strstrip(text), 1),
                      &key, &reader->problem->limits.time_ms);
}

static void compare_timelimit_file(const Reader *reader)
{
    g_autofree char *text = reader_text(reader, ".timelimit");
    int64_t used_ms = reader->problem->limits.time_ms;
    int64_t time_ms = 0;
    if (text && !(duration_parse(g_strstrip(text), MS_PER_S, &time_ms) && time_ms == used_ms))
        reader_warn(
            reader, ".timelimit",
            "this says \"%.20s\", but the time limit is %s in the package's settings, which "
            "count; make them agree",
            text, format_limit(used_ms).text);
}

static void apply_limits(const ProblemYaml *yaml, const Reader *reader)
{
    Problem *problem = reader->problem;
    int64_t default_output_bytes = problem->limits.output_bytes;
    problem->limits = yaml->limits;
    problem->is_output_limit_stated = yaml->limits.output_bytes != 0;
    if (!problem->is_output_limit_stated)
        problem->limits.output_bytes = default_output_bytes;
    problem->checker_limits = yaml->checker_limits;
    if (reader_has(reader, ".timelimit"))
        (problem->limits.time_ms ? compare_timelimit_file : read_timelimit_file)(reader);
    /* Nothing of the team's runs, so there is none to derive. */
    if (!problem->limits.time_ms && yaml->types & TYPE_OUTPUT_ONLY)
        problem->limits.time_ms = MS_PER_S;
}

/* NULL for none, and for the name of the standard stream. */
static char *read_file_name(const Value *value, const char *stream)
{
    if (!value || !value_expect(value, VALUE_TEXT) || spelling_matches(value->text, stream))
        return NULL;
    if (!asset_name_is_safe(value->text) || strchr(value->text, '/'))
        value_error(value, "%s is \"%s\"; write a name with no folder before it", value->key,
                    value->text);
    return g_strdup(value->text);
}

static void apply_kind(const ProblemYaml *yaml, Problem *problem)
{
    problem->kind = yaml->runner.program             ? KIND_RUNNER
                    : yaml->types & TYPE_OUTPUT_ONLY ? KIND_OUTPUT_ONLY
                    : yaml->types & TYPE_INTERACTIVE ? KIND_INTERACTIVE
                                                     : KIND_BATCH;
    if (yaml->types & TYPE_MULTI_PASS || (yaml->is_plain && yaml->passes))
        problem->passes = yaml->passes ? yaml->passes : 2;
    problem->input_file = read_file_name(yaml->input_file, "stdin");
    problem->output_file = read_file_name(yaml->output_file, "stdout");
    problem->source_stem = read_file_name(yaml->solution_file, "");
    if (problem->source_stem)
        problem->source_stem[strcspn(problem->source_stem, ".")] = '\0';
    problem->checker_full_points = yaml->checker_full_points;
}

/* Keys that would be passed over in silence, or NULL. */
static const char *find_conflict(const ProblemYaml *yaml, const Problem *problem)
{
    const RunnerKeys *runner = &yaml->runner;
    bool has_points = yaml->points || yaml->subtasks;
    if (!runner->program &&
        (runner->target || runner->files || runner->cases || runner->failed_case_ms))
        return "target, files, cases and failed_case_seconds are for a runner problem; add runner";
    if (!yaml->is_plain && (has_points || runner->program))
        return "points, subtasks and runner are for the plain form; use the settings of data/, or "
               "move the tests to tests/";
    if (yaml->is_plain && (yaml->grading.accept_score || yaml->grading.reject_score ||
                           yaml->grading.range || yaml->grading.on_reject))
        return "the keys under grading are for ICPC packages; write points or subtasks";
    if (runner->program &&
        (has_points || yaml->types || problem->validators->len || problem->interactor))
        return "a runner judges and scores the cases itself; remove type, points, subtasks and "
               "checkers";
    if (problem->kind == KIND_OUTPUT_ONLY &&
        (yaml->types & TYPE_INTERACTIVE || problem->interactor || problem->passes > 1))
        return "an output-only problem cannot be interactive or multi-pass; choose one type";
    if (problem->kind != KIND_BATCH && (problem->input_file || problem->output_file))
        return "input_file and output_file do not go with this type of problem; remove them";
    return NULL;
}

GStrv problem_yaml_apply(const ProblemYaml *yaml, Reader *reader)
{
    Problem *problem = reader->problem;
    apply_limits(yaml, reader);
    apply_kind(yaml, problem);
    g_autofree char *title = statement_read(reader);
    if (yaml->name || title) {
        g_free(problem->name);
        problem->name = g_strdup(yaml->name ? yaml->name : title);
    }
    includes_read(reader);
    if (yaml->languages)
        includes_limit_languages(reader, yaml->languages);
    checkers_read(reader, yaml);
    if (find_conflict(yaml, problem))
        reader_error(reader, "problem.yaml", "%s", find_conflict(yaml, problem));
    g_auto(GStrv) static_validator = reader_walk(reader, "static_validator");
    if (static_validator[0])
        reader_error(reader, "static_validator",
                     "Agon does not support static validators; do without them");
    return test_files_read_arguments(reader, NULL, yaml->validator_flags);
}
