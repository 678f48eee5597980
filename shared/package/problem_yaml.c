#include "shared/package/problem_yaml.h"

#include "shared/base/spelling.h"
#include "shared/package/programs.h"
#include "shared/package/statement.h"
#include "shared/package/test_files.h"

#include <string.h>

static const char *const versions[] = {"legacy",  "legacy-icpc",   "2025-09", "2025-09-draft",
                                       "2023-07", "2023-07-draft", "draft"};

/* Folders whose mere presence changes how a submission is judged. */
static const struct {
    const char *name;
    const char *feature;
} unsupported_folders[] = {
    {"include", "files that are compiled with each submission"},
    {"static_validator", "static validators"},
};

static void read_version(const Value *value, const Key *key, void *field)
{
    int index = value_choose(value, versions, G_N_ELEMENTS(versions));
    *(bool *)field = index < 0 || g_str_has_prefix(versions[index], "legacy");
}

static void refuse_kind(const Value *value, const char *kind)
{
    g_autofree char *feature = g_strdup_printf("%s problems", kind);
    value_refuse(value, feature);
}

static void read_type(const Value *value, const Key *key, void *target)
{
    static const char *const others[] = {"scoring", "interactive", "multi-pass", "submit-answer",
                                         NULL};
    g_auto(GStrv) types = NULL;
    key_read_words(value, key, &types);
    for (size_t i = 0; types && types[i]; i++) {
        if (g_strv_contains(others, types[i]))
            refuse_kind(value, types[i]);
        else if (!spelling_matches(types[i], "pass-fail"))
            value_error(value, "type is \"%s\", which is unknown; write pass-fail", types[i]);
    }
}

static void read_validation(const Value *value, const Key *key, void *field)
{
    static const char *const others[] = {"score", "interactive", "multi-pass", NULL};
    g_auto(GStrv) words = NULL;
    key_read_words(value, key, &words);
    for (size_t i = 0; words && words[i]; i++) {
        if (spelling_matches(words[i], "default"))
            *(Validation *)field = VALIDATION_DEFAULT;
        else if (spelling_matches(words[i], "custom"))
            *(Validation *)field = VALIDATION_CUSTOM;
        else if (g_strv_contains(others, words[i]))
            refuse_kind(value, words[i]);
        else
            value_error(value, "validation is \"%s\"; write default or custom", words[i]);
    }
}

void problem_yaml_read_name(const Value *value, const Key *key, void *field)
{
    if (value->kind == VALUE_MAP && value_count(value) > 0)
        value = value_find(value, "en") ? value_find(value, "en") : value_at(value, 0);
    if (value->kind != VALUE_NONE)
        key_read_line(value, key, field);
}

static void read_languages(const Value *value, const Key *key, void *target)
{
    if (!spelling_matches(value->text, "all"))
        value_refuse(value, "a choice of languages for one problem");
}

static const Key limit_keys[] = {
    {"time_limit", KEY_DURATION(ProblemYaml, limits.time_ms), .also = "time", TIME_LIMIT_RANGE},
    {"memory", KEY_KIB(ProblemYaml, limits.memory_kib), .also = "memory_limit", MEMORY_LIMIT_RANGE},
    {"output", KEY_BYTES(ProblemYaml, limits.output_bytes), .also = "output_limit",
     OUTPUT_LIMIT_RANGE},
    {"code", KEY_BYTES(ProblemYaml, limits.source_bytes), SOURCE_LIMIT_RANGE},
    /* For deriving a time limit. */
    {"time_multipliers", KEY_IGNORED, .also = "time_multiplier"},
    {"time_safety_margin", KEY_IGNORED},
    {"time_resolution", KEY_IGNORED},
    /* Compilers and validators run under the tester's own limits. */
    {"compilation_time", KEY_IGNORED},
    {"compilation_memory", KEY_IGNORED},
    {"validation_time", KEY_IGNORED},
    {"validation_memory", KEY_IGNORED},
    {"validation_output", KEY_IGNORED},
    {"validation_passes", KEY_IGNORED},
    {0},
};

static const Key keys[] = {
    {"name", KEY_FIELD(problem_yaml_read_name, ProblemYaml, name, char *)},
    {"limits", KEY_NESTED(limit_keys)},
    {"validator_flags", KEY_VALUE(ProblemYaml, validator_flags), .also = "output_validator_args"},
    {"validation", KEY_FIELD(read_validation, ProblemYaml, validation, Validation)},
    {"problem_format_version", KEY_FIELD(read_version, ProblemYaml, is_legacy, bool)},
    {"type", .read = read_type},
    {"languages", .read = read_languages},
    {"constants", KEY_UNSUPPORTED("constants in the package's files")},
    {"libraries", KEY_UNSUPPORTED("libraries for submissions")},
    {"grading", KEY_IGNORED, .also = "scoring"}, /* Has a meaning only with type: scoring. */
    {"allow_file_writing", KEY_IGNORED},         /* A run may always write to its own folder. */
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

ProblemYaml *problem_yaml_read(const Reader *reader)
{
    ProblemYaml *yaml = g_new(ProblemYaml, 1);
    *yaml = (ProblemYaml){
        .document = reader_yaml(reader, "problem.yaml"),
        .is_legacy = true,
        .limits = reader->problem->limits,
    };
    if (yaml->document)
        keys_read(yaml->document->root, keys, yaml);
    else if (reader_has(reader, "problem.yml"))
        reader_error(reader, "problem.yml", "Agon does not read this name; call it problem.yaml");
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

static void read_validators(const ProblemYaml *yaml, Reader *reader)
{
    bool has_older_folder = reader_has(reader, "output_validators");
    if (yaml->validation == VALIDATION_DEFAULT) {
        if (has_older_folder || reader_has(reader, "output_validator"))
            reader_warn(reader, "problem.yaml",
                        "validation is default, so the package's validator is not used; write "
                        "\"validation: custom\" to use it");
    } else if (programs_read_validator(reader)) {
        return;
    } else if (yaml->validation == VALIDATION_CUSTOM) {
        if (!programs_read_validators(reader))
            reader_error(reader, "problem.yaml",
                         "validation is custom, but there is no validator; put it in "
                         "output_validators/, or remove the key");
    } else if (!yaml->is_legacy) {
        programs_read_validators(reader);
    } else if (has_older_folder) {
        reader_warn(reader, "output_validators",
                    "this is not used; write \"validation: custom\" in problem.yaml to use it");
    }
}

static void refuse_unsupported_folders(Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unsupported_folders); i++) {
        g_auto(GStrv) files = reader_walk(reader, unsupported_folders[i].name);
        if (files[0])
            reader_error(reader, unsupported_folders[i].name,
                         "Agon does not support %s; do without them",
                         unsupported_folders[i].feature);
    }
}

GStrv problem_yaml_apply(const ProblemYaml *yaml, Reader *reader)
{
    Problem *problem = reader->problem;
    problem->limits = yaml->limits;
    if (!problem->limits.time_ms && reader_has(reader, ".timelimit"))
        read_timelimit_file(reader);
    g_autofree char *title = statement_read(reader);
    if (yaml->name || title) {
        g_free(problem->name);
        problem->name = g_strdup(yaml->name ? yaml->name : title);
    }
    refuse_unsupported_folders(reader);
    read_validators(yaml, reader);
    return test_files_read_arguments(reader, NULL, yaml->validator_flags);
}
