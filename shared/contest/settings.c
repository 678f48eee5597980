#include "shared/contest/settings.h"

#include "shared/base/keys.h"
#include "shared/base/spelling.h"
#include "shared/base/units.h"
#include "shared/base/yaml_file.h"

#include <inttypes.h>

#define DAY_MS (24 * MS_PER_HOUR)
#define LONGEST_CONTEST_MS (366 * DAY_MS)

static const char *const scorings[] = {
    [SCORING_ICPC] = "icpc",         [SCORING_IOI] = "ioi",         [SCORING_KIROV] = "kirov",
    [SCORING_OLYMPIAD] = "olympiad", [SCORING_RUNTIME] = "runtime",
};
static const char *const feedbacks[] = {
    [FEEDBACK_EVERY_TEST] = "every_test",
    [FEEDBACK_FIRST_FAILURE] = "first_failure",
    [FEEDBACK_NONE] = "none",
};
static const char *const scoreboard_types[] = {"pass-fail", "score"};
static const char *const roundings[] = {
    [ROUNDING_FLOOR] = "floor",
    [ROUNDING_CEIL] = "ceil",
    [ROUNDING_NEAREST] = "nearest",
    [ROUNDING_SUM_THEN_FLOOR] = "sum_then_floor",
};
static const char *const tie_breaks[] = {
    [TIE_BREAK_LAST_SOLVE] = "last_solve",
    [TIE_BREAK_NONE] = "none",
};
static const char *const score_modes[] = {
    [SCORE_MODE_BEST_SUBTASKS] = "best_subtasks",
    [SCORE_MODE_BEST] = "best",
    [SCORE_MODE_LAST] = "last",
};

static void read_scoreboard_type(const Value *value, const Key *key, void *target)
{
    Settings *settings = target;
    if (value_choose(value, key->choices, key->choice_count) > 0 &&
        settings->scoring == SCORING_ICPC)
        settings->scoring = SCORING_IOI;
}

static void read_minutes(const Value *value, const Key *key, void *field)
{
    int64_t *minutes = field;
    int64_t ms = *minutes * MS_PER_MIN;
    key_read_duration(value, key, &ms);
    if (ms % MS_PER_MIN == 0)
        *minutes = ms / MS_PER_MIN;
    else
        value_error(value, "%s is \"%s\", which is not whole minutes; write it like 20", value->key,
                    value->text);
}

static void read_languages(const Value *value, const Key *key, void *target)
{
    Settings *settings = target;
    if (spelling_matches(value->text, "all"))
        return;
    settings->languages_line = value->line;
    key_read_words(value, key, &settings->languages);
    if (settings->languages && !settings->languages[0]) {
        value_error(value, "languages is empty; list some, or remove the key to allow all");
        g_clear_pointer(&settings->languages, g_strfreev);
    }
}

static void read_encoding(const Value *value, const Key *key, void *field)
{
    g_autofree char *converted = g_convert("", 0, "UTF-8", value->text, NULL, NULL, NULL);
    if (converted)
        key_read_line(value, key, field);
    else
        value_error(value,
                    "encoding is \"%s\", which is unknown; write one that iconv -l lists, "
                    "like windows-1251",
                    value->text);
}

/* A list whose items may have spaces and commas of their own. */
static void read_lines(const Value *value, const Key *key, void *field)
{
    if (!value_expect(value, VALUE_LIST))
        return;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (guint i = 0; i < value->items->len; i++) {
        g_autofree char *line = NULL;
        key_read_line(value->items->pdata[i], key, &line);
        if (line)
            g_strv_builder_add(lines, line);
    }
    g_strfreev(*(GStrv *)field);
    *(GStrv *)field = g_strv_builder_end(lines);
}

static const Key keys[] = {
    {"name", KEY_LINE(Settings, name), .is_required = true},
    {"start_time", KEY_DATE(Settings, start_unix_ms)},
    {"duration", KEY_DURATION(Settings, duration_ms), .least = MS_PER_S,
     .most = LONGEST_CONTEST_MS},
    {"scoreboard_freeze_duration", KEY_DURATION(Settings, freeze_duration_ms),
     .also = "scoreboard_freeze_length", .most = LONGEST_CONTEST_MS},
    {"penalty_time", KEY_FIELD(read_minutes, Settings, penalty_min, int64_t), .unit = MS_PER_MIN,
     .most = DAY_MS},
    {"scoring", KEY_ENUM(Settings, scoring, scorings)},
    {"scoreboard_type", .read = read_scoreboard_type, KEY_CHOICES(scoreboard_types)},
    {"compile_error_penalty", KEY_FLAG(Settings, has_compile_error_penalty)},
    {"time_rounding", KEY_ENUM(Settings, time_rounding, roundings)},
    {"tie_break", KEY_ENUM(Settings, tie_break, tie_breaks)},
    {"score_mode", KEY_ENUM(Settings, score_mode, score_modes)},
    {"languages", .read = read_languages},
    {"runs_per_minute", KEY_COUNT(Settings, runs_per_minute), .least = 1, .most = 1000000},
    {"runs_per_problem", KEY_COUNT(Settings, runs_per_problem), .least = 1, .most = 1000000},
    {"tries_per_minute", KEY_COUNT(Settings, tries_per_minute), .most = 1000000},
    {"human_judging", KEY_FLAG(Settings, has_human_judging)},
    {"bind_seats", KEY_FLAG(Settings, binds_seats)},
    {"print_command", KEY_COMMAND(Settings, print_command)},
    {"categories", KEY_FIELD(read_lines, Settings, categories, GStrv), .also = "clar_categories"},
    {"stock_answers", KEY_FIELD(read_lines, Settings, stock_answers, GStrv),
     .also = "default_clars"},
    {"attempt_penalty", KEY_COUNT(Settings, attempt_penalty), .most = 1000000},
    {"feedback", KEY_ENUM(Settings, feedback, feedbacks)},
    {"gold_medals", KEY_COUNT(Settings, gold_medals), .most = 1000000},
    {"silver_medals", KEY_COUNT(Settings, silver_medals), .most = 1000000},
    {"bronze_medals", KEY_COUNT(Settings, bronze_medals), .most = 1000000},
    {"group_winners", KEY_COUNT(Settings, group_winners), .most = 1000000},
    {"encoding", KEY_FIELD(read_encoding, Settings, encoding, char *)},
    {"main_scoreboard_group_id", KEY_UNSUPPORTED("standings of one group in place of all teams")},
    /* Keys of an ICPC contest package that have no bearing on results. */
    {"id", KEY_IGNORED, .also = "short_name"},
    {"formal_name", KEY_IGNORED},
    {"countdown_pause_time", KEY_IGNORED, .also = "activate_time activation_time deactivate_time"},
    {"scoreboard_thaw_time", KEY_IGNORED},
    {"banner", KEY_IGNORED, .also = "logo"},
    {"location", KEY_IGNORED},
    /* Those that only the tools for writing problems read. */
    {"title", KEY_IGNORED, .also = "subtitle year author source_url license rights_owner"},
    {"test_session", KEY_IGNORED, .also = "blank_page_text print_time_limit languages_order order"},
    {"api", KEY_IGNORED, .also = "contest_id"},
    {0},
};

Settings *settings_new(void)
{
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){
        .name = g_strdup(""),
        .duration_ms = 5 * MS_PER_HOUR,
        .penalty_min = 20,
        .runs_per_minute = 10,
        .tries_per_minute = 6,
        .categories = g_strsplit("General,Technical", ",", -1),
        .stock_answers = g_strsplit("Yes.,No.,Read the statement.,No comment.", ",", -1),
        .attempt_penalty = 1,
        .group_winners = 1,
        .encoding = g_strdup("UTF-8"),
    };
    return settings;
}

static void check_freeze(Settings *settings, const Value *root)
{
    if (settings->freeze_duration_ms <= settings->duration_ms)
        return;
    const Value *freeze = value_find(root, "scoreboard_freeze_duration");
    value_error(freeze ? freeze : root,
                "a freeze of %s is longer than the contest, which lasts %s; shorten it",
                format_clock(settings->freeze_duration_ms).text,
                format_clock(settings->duration_ms).text);
    settings->freeze_duration_ms = 0;
}

Settings *settings_load(const char *path, Findings *findings)
{
    Settings *settings = settings_new();
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        findings_error(findings, path, 0,
                       "there is no such file; write one with \"name: NAME\" "
                       "in it, or start from agon init");
        return settings;
    }
    g_autoptr(Document) document = yaml_file_load(path, findings);
    if (document) {
        keys_read(document->root, keys, settings);
        check_freeze(settings, document->root);
    }
    return settings;
}

static json_t *list_to_json(char *const *texts)
{
    json_t *list = texts ? json_array() : json_null();
    for (; texts && *texts; texts++)
        json_array_append_new(list, json_string(*texts));
    return list;
}

static json_t *duration_to_json(int64_t ms)
{
    return ms % MS_PER_S ? json_sprintf("%" PRId64 " ms", ms) : json_string(format_clock(ms).text);
}

static json_t *date_to_json(int64_t unix_ms)
{
    if (!unix_ms)
        return json_null();
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) date = g_date_time_add(epoch, unix_ms * US_PER_MS);
    g_autofree char *text = g_date_time_format_iso8601(date);
    return json_string(text);
}

static json_t *value_to_json(const Key *key, const Settings *settings)
{
    const void *field = (const char *)settings + key->offset;
    if (key->read == key_read_line || key->read == read_encoding)
        return json_string(*(char *const *)field);
    if (key->read == key_read_command || key->read == read_lines)
        return list_to_json(*(const GStrv *)field);
    if (key->read == read_languages)
        return list_to_json(settings->languages);
    if (key->read == key_read_date)
        return date_to_json(*(const int64_t *)field);
    if (key->read == key_read_duration)
        return duration_to_json(*(const int64_t *)field);
    if (key->read == read_minutes)
        return json_sprintf("%" PRId64, *(const int64_t *)field);
    if (key->read == key_read_enum)
        return json_string(key->choices[*(const unsigned *)field]);
    if (key->read == key_read_flag)
        return json_string(*(const bool *)field ? "true" : "false");
    g_assert(key->read == key_read_count);
    /* A count below its range stands for a key that is absent. */
    uint32_t count = *(const uint32_t *)field;
    return count < key->least ? json_null() : json_sprintf("%" PRIu32, count);
}

json_t *settings_to_json(const Settings *settings)
{
    json_t *json = json_object();
    for (const Key *key = keys; key->name; key++)
        if (key->read && key->read != key_refuse && key->read != read_scoreboard_type)
            json_object_set_new(json, key->name, value_to_json(key, settings));
    return json;
}

static void add_json(Document *document, Value *parent, const char *key, const json_t *json)
{
    if (json_is_string(json))
        document_add_text(document, parent, key, json_string_value(json), 0);
    Value *list = json_is_array(json) ? document_add(document, parent, VALUE_LIST, key, 0) : NULL;
    for (size_t i = 0; i < json_array_size(json); i++)
        add_json(document, list, key, json_array_get(json, i));
}

Settings *settings_from_json(json_t *json, Findings *findings)
{
    g_autoptr(Document) document = document_new("the stored settings", findings);
    Value *map = document_add(document, NULL, VALUE_MAP, NULL, 0);
    for (void *each = json_object_iter(json); each; each = json_object_iter_next(json, each))
        add_json(document, map, json_object_iter_key(each), json_object_iter_value(each));
    Settings *settings = settings_new();
    keys_read(map, keys, settings);
    return settings;
}

void settings_free(Settings *settings)
{
    g_free(settings->name);
    g_strfreev(settings->languages);
    g_strfreev(settings->print_command);
    g_strfreev(settings->categories);
    g_strfreev(settings->stock_answers);
    g_free(settings->encoding);
    g_free(settings);
}
