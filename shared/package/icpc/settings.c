#include "shared/package/icpc/settings.h"

#include "shared/base/spelling.h"
#include "shared/package/test_files.h"

#include <string.h>

#define ABSOLUTE_TOLERANCE "float_absolute_tolerance"
#define RELATIVE_TOLERANCE "float_relative_tolerance"
#define BOTH_TOLERANCES "float_tolerance"

/* What the keys are read into. */
typedef struct {
    IcpcSettings settings;
    const IcpcData *data;
    const char *folder; /* NULL for the settings of one test. */
} SettingsParse;

static void split_words(Document *document, Value *value)
{
    g_auto(GStrv) words = g_strsplit_set(value->text, " \t\r\n\f\v", -1);
    value->kind = VALUE_LIST;
    value->text = "";
    value->items = g_ptr_array_new();
    for (size_t i = 0; words[i]; i++)
        if (*words[i])
            document_add_text(document, value, NULL, words[i], value->line);
}

/* The newer keys should be lists. A text with quotes in their place is left to a shell's rules. */
static void split_text(Document *document, Value *value, bool is_flags)
{
    if (value->kind == VALUE_TEXT && (is_flags || !strpbrk(value->text, "'\"\\")))
        split_words(document, value);
}

void icpc_settings_split_flags(Document *document)
{
    const Value *map = document ? document->root : NULL;
    for (guint i = 0; map && map->kind == VALUE_MAP && i < value_count(map); i++) {
        Value *value = map->items->pdata[i];
        if (!g_regex_match_simple("(flags|args)$", value->key, G_REGEX_CASELESS, 0))
            continue;
        bool is_flags = g_regex_match_simple("flags$", value->key, G_REGEX_CASELESS, 0);
        split_text(document, value, is_flags);
        for (guint j = 0; value->kind == VALUE_MAP && j < value_count(value); j++)
            if (!spelling_matches(value_at(value, j)->key, "name"))
                split_text(document, value->items->pdata[j], is_flags);
    }
}

/* In 2025-09 only secret and the folders directly in it are scored as groups. */
static bool check_place(const Value *value, const SettingsParse *draft, Scheme scheme)
{
    if (!draft->folder) {
        value_error(value, "%s is for a group, not for one test; move it to the group's settings",
                    value->key);
        return false;
    }
    if (scheme == SCHEME_LEGACY ||
        g_regex_match_simple("^data/secret(/[^/]+)?$", draft->folder, G_REGEX_RAW, 0))
        return true;
    if (g_str_has_prefix(draft->folder, "data/sample"))
        value_warn(value, "%s is not used, since samples earn no points; remove it", value->key);
    else
        value_error(value,
                    "%s counts only in data/secret and in the folders directly in it; move "
                    "it there",
                    value->key);
    return false;
}

/* Packages keep the older keys under a newer version, so the keys say which scoring is meant. */
static bool check_version(const Value *value, const SettingsParse *draft, Scheme scheme)
{
    Scheme *chosen = draft->data->scheme;
    if (!check_place(value, draft, scheme))
        return false;
    if (*chosen == SCHEME_UNSTATED)
        *chosen = scheme;
    if (*chosen != scheme && draft->data->yaml->types & TYPE_SCORING)
        value_error(value,
                    "%s belongs to another version of the format than the keys before it; use "
                    "either accept_score and range, or max_score and score_aggregation",
                    value->key);
    return *chosen == scheme;
}

/* The same for a key that only a scoring problem uses. */
static bool check_scoring(const Value *value, const SettingsParse *draft, Scheme scheme)
{
    if (!(draft->data->yaml->types & TYPE_SCORING))
        value_warn(value,
                   "%s is not used, since the problem is pass-fail; write type: scoring in "
                   "problem.yaml, or remove the key",
                   value->key);
    return check_version(value, draft, scheme);
}

static bool has_word(const Value *list, const char *word)
{
    for (guint i = 0; i < value_count(list); i++)
        if (strcmp(value_at(list, i)->text, word) == 0)
            return true;
    return false;
}

/* The problem's flags without the tolerances that a group sets anew, since the built-in checker
 * takes each only once. */
static GStrv drop_overridden_tolerances(char *const *flags, const Value *own)
{
    bool sets_absolute = has_word(own, BOTH_TOLERANCES) || has_word(own, ABSOLUTE_TOLERANCE);
    bool sets_relative = has_word(own, BOTH_TOLERANCES) || has_word(own, RELATIVE_TOLERANCE);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (; *flags; flags++) {
        const char *flag = *flags;
        if (strcmp(flag, BOTH_TOLERANCES) == 0 && (sets_absolute || sets_relative))
            flag = sets_absolute ? RELATIVE_TOLERANCE : ABSOLUTE_TOLERANCE;
        bool is_overridden = (sets_absolute && strcmp(flag, ABSOLUTE_TOLERANCE) == 0) ||
                             (sets_relative && strcmp(flag, RELATIVE_TOLERANCE) == 0);
        if (is_overridden && flags[1])
            flags++;
        else
            g_strv_builder_add(kept, flag);
    }
    return g_strv_builder_end(kept);
}

static void read_checker_arguments(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    const IcpcData *data = draft->data;
    if (value->kind == VALUE_MAP) {
        value_refuse(value, "a choice among the validators");
        return;
    }
    bool is_built_in =
        !data->reader->problem->validators->len && !data->reader->problem->interactor;
    g_auto(GStrv) earlier = is_built_in ? drop_overridden_tolerances(data->problem_arguments, value)
                                        : g_strdupv((GStrv)data->problem_arguments);
    g_strfreev(draft->settings.checker_arguments);
    draft->settings.checker_arguments =
        test_files_read_arguments(data->reader, earlier, value->kind == VALUE_NONE ? NULL : value);
}

static void read_grader_flags(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    if (check_version(value, draft, SCHEME_LEGACY))
        key_read_command(value, key, &draft->settings.legacy.grader_flags);
}

static void read_grading(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"default", "custom"};
    SettingsParse *draft = target;
    if (value->kind == VALUE_MAP)
        value_error(value, "these keys under grading are from an early draft of the format; write "
                           "max_score for the whole group, and score_aggregation");
    else
        draft->settings.legacy.has_grader =
            value_choose(value, choices, G_N_ELEMENTS(choices)) == 1 &&
            check_version(value, draft, SCHEME_LEGACY);
}

static void read_on_reject(const Value *value, const Key *key, void *target)
{
    static const char *const choices[] = {"break", "continue"};
    SettingsParse *draft = target;
    draft->settings.legacy.goes_on = value_choose(value, choices, G_N_ELEMENTS(choices)) == 1;
    /* Going on is what 2025-09 does too. */
    if (!draft->settings.legacy.goes_on)
        check_version(value, draft, SCHEME_LEGACY);
}

static void read_test_score(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    bool is_accept = spelling_matches(value->key, "accept_score");
    Score *score =
        is_accept ? &draft->settings.legacy.accept_score : &draft->settings.legacy.reject_score;
    if (check_scoring(value, draft, SCHEME_LEGACY) && !problem_yaml_parse_score(value->text, score))
        value_error(value, "%s is \"%s\"; write a number", value->key, value->text);
}

static void read_range(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    Score *most = &draft->settings.legacy.most_score;
    g_auto(GStrv) ends = NULL;
    key_read_words(value, key, &ends);
    if (!ends || !check_scoring(value, draft, SCHEME_LEGACY))
        return;
    if (g_strv_length(ends) != 2)
        value_error(value, "range is not two numbers; write it like 0 100");
    else if (g_ascii_strtod(ends[1], NULL) > 1e9)
        *most = SCORE_UNBOUNDED;
    else if (!problem_yaml_parse_score(ends[1], most))
        value_error(value, "range ends with \"%s\"; write a number or inf", ends[1]);
}

static void read_max_score(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    if (!check_scoring(value, draft, SCHEME_2025))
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
    SettingsParse *draft = target;
    int choice = value_choose(value, choices, G_N_ELEMENTS(choices));
    if (choice >= 0 && check_scoring(value, draft, SCHEME_2025))
        draft->settings.aggregation = meanings[choice];
}

static void read_require_pass(const Value *value, const Key *key, void *target)
{
    SettingsParse *draft = target;
    if (check_scoring(value, draft, SCHEME_2025))
        draft->settings.require_pass = value;
}

/* The drafts changed its meaning, and kept their version's name. */
static void read_draft_score(const Value *value, const Key *key, void *target)
{
    value_warn(value,
               "score is read as the most for the whole group, but drafts of the format from "
               "before August 2024 mean it for each test; write the group's total as max_score");
    read_max_score(value, key, target);
}

/* For a flag of which Agon supports only what is the default: yes if `least` is 1, else no. */
static void read_default_flag(const Value *value, const Key *key, void *target)
{
    bool flag = false;
    if (!value_parse_flag(value, &flag) || flag != key->least)
        value_refuse(value, key->feature);
}

/* As the drafts between the two versions have it. */
static const Key scoring_keys[] = {
    {"score", .read = read_draft_score},
    {"max_score", .read = read_max_score},
    {"aggregation", .read = read_aggregation},
    {"require_pass", .read = read_require_pass},
    {0},
};

static const Key keys[] = {
    {"output_validator_args", .read = read_checker_arguments, .also = "output_validator_flags"},
    {"args", KEY_COMMAND(SettingsParse, settings.arguments)},
    {"grader_flags", .read = read_grader_flags},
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
    {"static_validation", .read = read_default_flag, .feature = "static validation"},
    {"run_samples", .read = read_default_flag, .least = 1, .feature = "samples that are not run"},
    {"input_validator_args", KEY_IGNORED,
     .also = "input_validator_flags"}, /* See input_validators.h. */
    /* These change no verdict and no score. */
    {"static_validator_args", KEY_IGNORED},
    {"input_visualizer_args", KEY_IGNORED},
    {"output_visualizer_args", KEY_IGNORED},
    {"full_feedback", KEY_IGNORED},
    {"hint", KEY_IGNORED},
    {"description", KEY_IGNORED},
    {0},
};

/* keys_read passes over an empty value, but here it clears the list that is inherited. */
static void read_empty_lists(const Value *map, SettingsParse *draft)
{
    static const Value empty = {.kind = VALUE_LIST};
    for (guint i = 0; map->kind == VALUE_MAP && i < value_count(map); i++) {
        const Key *key = keys_find(keys, value_at(map, i)->key);
        if (!key || value_at(map, i)->kind != VALUE_NONE)
            continue;
        if (key->read == read_checker_arguments)
            read_checker_arguments(value_at(map, i), key, draft);
        else if (key->read == key_read_command)
            key_read_command(&empty, key, &draft->settings.arguments);
        else if (key->read == read_grader_flags)
            key_read_command(&empty, key, &draft->settings.legacy.grader_flags);
    }
}

static LegacySettings read_problem_grading(const IcpcData *data)
{
    static const char *const choices[] = {"grade", "continue", "first_error", "worst_error",
                                          "break"};
    const GradingKeys *grading = &data->yaml->grading;
    SettingsParse draft = {.data = data, .folder = "data"};
    if (grading->accept_score)
        read_test_score(grading->accept_score, NULL, &draft);
    if (grading->reject_score)
        read_test_score(grading->reject_score, NULL, &draft);
    if (grading->range)
        read_range(grading->range, NULL, &draft);
    if (grading->on_reject && check_version(grading->on_reject, &draft, SCHEME_LEGACY))
        draft.settings.legacy.goes_on =
            value_choose(grading->on_reject, choices, G_N_ELEMENTS(choices)) < 2;
    return draft.settings.legacy;
}

/* Whether problem.yaml has the key. It then wins over a folder's own, as in problemtools. */
static bool is_overridden(const IcpcSettings *settings, const Value *grading_key, bool differs)
{
    const Value *own = grading_key && settings->document
                           ? value_find(settings->document->root, grading_key->key)
                           : NULL;
    if (own && differs)
        value_warn(own,
                   "%s is also under grading in problem.yaml, which counts; remove one of the "
                   "two",
                   own->key);
    return grading_key != NULL;
}

static void apply_problem_grading(const IcpcData *data, IcpcSettings *settings)
{
    const GradingKeys *grading = &data->yaml->grading;
    const LegacySettings *values = &data->grading;
    LegacySettings *own = &settings->legacy;
    if (is_overridden(settings, grading->accept_score, own->accept_score != values->accept_score))
        own->accept_score = values->accept_score;
    if (is_overridden(settings, grading->reject_score, own->reject_score != values->reject_score))
        own->reject_score = values->reject_score;
    if (is_overridden(settings, grading->range, own->most_score != values->most_score))
        own->most_score = values->most_score;
    /* worst_error chose among verdicts, and leaves it to the folders when to stop. */
    if (grading->on_reject && !spelling_matches(grading->on_reject->text, "worst_error") &&
        is_overridden(settings, grading->on_reject, own->goes_on != values->goes_on))
        own->goes_on = values->goes_on;
}

static IcpcSettings *read_settings(const IcpcData *data, const IcpcSettings *parent,
                                   const char *name, const char *folder)
{
    SettingsParse draft = {
        .data = data,
        .folder = folder,
        .settings = {.checker_arguments = g_strdupv(parent->checker_arguments),
                     .arguments = g_strdupv(parent->arguments),
                     .legacy = parent->legacy,
                     .document = constants_yaml(data->constants, data->reader, name),
                     .max_score = SCORE_UNSTATED,
                     .aggregation = -1}};
    draft.settings.legacy.grader_flags = g_strdupv(parent->legacy.grader_flags);
    icpc_settings_split_flags(draft.settings.document);
    if (draft.settings.document) {
        keys_read(draft.settings.document->root, keys, &draft);
        read_empty_lists(draft.settings.document->root, &draft);
    }
    apply_problem_grading(data, &draft.settings);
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
                      reader_has(data->reader, newer) ? newer : older, folder);
    g_hash_table_insert(data->by_folder, g_strdup(folder), settings);
    return settings;
}

IcpcSettings *icpc_settings_of_test(const IcpcData *data, const char *stem)
{
    g_autofree char *folder = g_path_get_dirname(stem);
    g_autofree char *name = g_strconcat(stem, ".yaml", NULL);
    return read_settings(data, icpc_settings_of_folder(data, folder), name, NULL);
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
    IcpcData data = {
        .reader = reader,
        .yaml = yaml,
        .constants = constants,
        .problem_arguments = problem_arguments,
        .by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)icpc_settings_free),
        .scheme = g_new0(Scheme, 1),
    };
    data.grading = read_problem_grading(&data);
    return data;
}

void icpc_data_clear(IcpcData *data)
{
    g_hash_table_unref(data->by_folder);
    g_free(data->scheme);
}
