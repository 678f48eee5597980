#include "shared/package/icpc_settings.h"

#include "shared/base/spelling.h"
#include "shared/package/test_files.h"

#include <string.h>

/* What the keys are read into. */
typedef struct {
    IcpcSettings settings;
    const IcpcData *data;
} Draft;

/* Packages keep the older keys under a newer version, so the keys say which scoring is meant. */
static bool check_version(const Value *value, const Draft *draft, Scheme scheme)
{
    Scheme *chosen = draft->data->scheme;
    if (*chosen == SCHEME_UNSTATED)
        *chosen = scheme;
    if (*chosen != scheme && draft->data->yaml->types & TYPE_SCORING)
        value_error(value,
                    "%s belongs to another version of the format than the keys before it; use "
                    "either accept_score and range, or max_score and score_aggregation",
                    value->key);
    return *chosen == scheme;
}

static void read_checker_arguments(const Value *value, const Key *key, void *target)
{
    Draft *draft = target;
    if (value->kind == VALUE_MAP) {
        value_refuse(value, "a choice among the validators");
        return;
    }
    g_strfreev(draft->settings.checker_arguments);
    draft->settings.checker_arguments =
        test_files_read_arguments(draft->data->reader, draft->data->problem_arguments,
                                  value->kind == VALUE_NONE ? NULL : value);
}

static void read_grading(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"default", "custom"};
    Draft *draft = target;
    draft->settings.legacy.has_grader = value_choose(value, choices, G_N_ELEMENTS(choices)) == 1;
}

static void read_on_reject(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"break", "continue"};
    Draft *draft = target;
    draft->settings.legacy.goes_on = value_choose(value, choices, G_N_ELEMENTS(choices)) == 1;
}

static void read_test_score(const Value *value, const Key *key, void *target)
{
    Draft *draft = target;
    bool is_accept = g_str_has_prefix(key->name, "accept");
    Score *score =
        is_accept ? &draft->settings.legacy.accept_score : &draft->settings.legacy.reject_score;
    if (check_version(value, draft, SCHEME_LEGACY) && !score_parse(value->text, score))
        value_error(value, "%s is \"%s\"; write a number", value->key, value->text);
}

static void read_range(const Value *value, const Key *key, void *target)
{
    Draft *draft = target;
    Score *most = &draft->settings.legacy.most_score;
    g_auto(GStrv) ends = NULL;
    key_read_words(value, key, &ends);
    if (!ends || !check_version(value, draft, SCHEME_LEGACY))
        return;
    if (g_strv_length(ends) != 2)
        value_error(value, "range is not two numbers; write it like 0 100");
    else if (g_ascii_strtod(ends[1], NULL) > 1e9)
        *most = SCORE_UNBOUNDED;
    else if (!score_parse(ends[1], most))
        value_error(value, "range ends with \"%s\"; write a number or inf", ends[1]);
}

static void read_max_score(const Value *value, const Key *key, void *target)
{
    Draft *draft = target;
    if (!check_version(value, draft, SCHEME_2025))
        return;
    if (spelling_matches(value->text, "unbounded"))
        draft->settings.max_score = SCORE_UNBOUNDED;
    else
        problem_yaml_read_points(value, key, &draft->settings.max_score);
}

static void read_aggregation(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"sum", "min", "pass-fail"};
    static const Aggregation meanings[] = {AGGREGATION_SUM, AGGREGATION_MIN,
                                           AGGREGATION_ALL_OR_NOTHING};
    Draft *draft = target;
    int choice = value_choose(value, choices, G_N_ELEMENTS(choices));
    if (choice >= 0 && check_version(value, draft, SCHEME_2025))
        draft->settings.aggregation = meanings[choice];
}

static void read_require_pass(const Value *value, const Key *key, void *target)
{
    Draft *draft = target;
    if (check_version(value, draft, SCHEME_2025))
        draft->settings.require_pass = value;
}

/* As the drafts between the two versions have it. */
static const Key scoring_keys[] = {
    {"score", .read = read_max_score, .also = "max_score"},
    {"aggregation", .read = read_aggregation},
    {"require_pass", .read = read_require_pass},
    {0},
};

static const Key keys[] = {
    {"output_validator_args", .read = read_checker_arguments, .also = "output_validator_flags"},
    {"args", KEY_COMMAND(Draft, settings.arguments)},
    {"grader_flags", KEY_COMMAND(Draft, settings.legacy.grader_flags)},
    {"grading", .read = read_grading},
    {"on_reject", .read = read_on_reject},
    {"accept_score", .read = read_test_score},
    {"reject_score", .read = read_test_score},
    {"range", .read = read_range},
    {"max_score", .read = read_max_score},
    {"score_aggregation", .read = read_aggregation},
    {"require_pass", .read = read_require_pass},
    {"scoring", KEY_NESTED(scoring_keys)},
    {"static_validation_score", KEY_UNSUPPORTED("static validation")},
    {"static_validator_args", KEY_IGNORED},
    {"input_validator_args", KEY_IGNORED, .also = "input_validator_flags"},
    {"input_visualizer_args", KEY_IGNORED},
    {"output_visualizer_args", KEY_IGNORED},
    {"full_feedback", KEY_IGNORED},
    {"hint", KEY_IGNORED},
    {"description", KEY_IGNORED},
    {0},
};

/* keys_read passes over an empty value, but here it clears the list that is inherited. */
static void read_empty_lists(const Value *map, Draft *draft)
{
    for (guint i = 0; map->kind == VALUE_MAP && i < value_count(map); i++) {
        const Key *key = keys_find(keys, value_at(map, i)->key);
        if (!key || value_at(map, i)->kind != VALUE_NONE)
            continue;
        if (key->read == read_checker_arguments)
            read_checker_arguments(value_at(map, i), key, draft);
        else if (key->read == key_read_command)
            key_read_command(&(Value){.kind = VALUE_LIST}, key, (char *)draft + key->offset);
    }
}

static IcpcSettings *read_settings(const IcpcData *data, const IcpcSettings *parent,
                                   const char *name)
{
    Draft draft = {.data = data,
                   .settings = {.checker_arguments = g_strdupv(parent->checker_arguments),
                                .arguments = g_strdupv(parent->arguments),
                                .legacy = parent->legacy,
                                .document = constants_yaml(data->constants, data->reader, name),
                                .max_score = SCORE_UNSTATED,
                                .aggregation = -1}};
    draft.settings.legacy.grader_flags = g_strdupv(parent->legacy.grader_flags);
    if (draft.settings.document) {
        keys_read(draft.settings.document->root, keys, &draft);
        read_empty_lists(draft.settings.document->root, &draft);
    }
    return g_memdup2(&draft.settings, sizeof draft.settings);
}

const IcpcSettings *icpc_settings_of_folder(const IcpcData *data, const char *folder)
{
    IcpcSettings *settings = g_hash_table_lookup(data->by_folder, folder);
    if (settings)
        return settings;
    char *nothing[] = {NULL};
    const IcpcSettings defaults = {.checker_arguments = (GStrv)data->problem_arguments,
                                   .arguments = nothing,
                                   .legacy = {.grader_flags = nothing,
                                              .accept_score = POINTS(1),
                                              .most_score = SCORE_UNBOUNDED}};
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *newer = g_build_filename(folder, "test_group.yaml", NULL);
    g_autofree char *older = g_build_filename(folder, "testdata.yaml", NULL);
    if (reader_has(data->reader, newer) && reader_has(data->reader, older))
        reader_error(data->reader, older, "there is also test_group.yaml; remove one of the two");
    settings =
        read_settings(data, strchr(folder, '/') ? icpc_settings_of_folder(data, parent) : &defaults,
                      reader_has(data->reader, newer) ? newer : older);
    g_hash_table_insert(data->by_folder, g_strdup(folder), settings);
    return settings;
}

IcpcSettings *icpc_settings_of_test(const IcpcData *data, const char *stem)
{
    g_autofree char *folder = g_path_get_dirname(stem);
    g_autofree char *name = g_strconcat(stem, ".yaml", NULL);
    return read_settings(data, icpc_settings_of_folder(data, folder), name);
}

void icpc_settings_free(IcpcSettings *settings)
{
    g_strfreev(settings->checker_arguments);
    g_strfreev(settings->arguments);
    g_strfreev(settings->legacy.grader_flags);
    g_clear_pointer(&settings->document, document_free);
    g_free(settings);
}

IcpcData icpc_data_new(Reader *reader, const ProblemYaml *yaml, Constants *constants,
                       char *const *problem_arguments)
{
    return (IcpcData){
        reader,
        yaml,
        constants,
        problem_arguments,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)icpc_settings_free),
        g_new0(Scheme, 1)};
}

void icpc_data_clear(IcpcData *data)
{
    g_hash_table_unref(data->by_folder);
    g_free(data->scheme);
}
