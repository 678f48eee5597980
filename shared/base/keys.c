#include "shared/base/keys.h"

#include "shared/base/date.h"
#include "shared/base/spelling.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/base/yaml_file.h"

#include <inttypes.h>
#include <string.h>

static bool is_called(const Key *key, const char *name)
{
    g_auto(GStrv) others = key->also ? g_strsplit(key->also, " ", -1) : NULL;
    for (size_t i = 0; others && others[i]; i++)
        if (spelling_matches(others[i], name))
            return true;
    return spelling_matches(key->name, name);
}

const Key *keys_find(const Key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (is_called(keys, name))
            return keys;
    return NULL;
}

char *keys_advise(const Key *keys, const char *unknown_name)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) useful = g_ptr_array_new();
    for (const Key *key = keys; key->name; key++) {
        if (key->keys && keys_find(key->keys, unknown_name))
            return g_strdup_printf("put it under %s", key->name);
        g_ptr_array_add(all, (void *)key->name);
        if (key->read && !key->feature)
            g_ptr_array_add(useful, (void *)key->name);
    }
    const char *meant = spelling_suggest(unknown_name, (const char **)all->pdata, all->len);
    if (meant)
        return g_strdup_printf("did you mean %s?", meant);
    g_autofree char *list = text_list_choices((const char **)useful->pdata, useful->len);
    return g_strdup_printf("remove it, or use %s", list);
}

static void read_entry(const Value *value, const Key *keys, GHashTable *seen, char *target)
{
    const Key *key = keys_find(keys, value->key);
    const Value *earlier = g_hash_table_lookup(seen, key);
    if (!key) {
        g_autofree char *advice = keys_advise(keys, value->key);
        value_error(value, "unknown key \"%s\"; %s", value->key, advice);
    } else if (earlier) {
        value_error(value, "%s is already given on line %u; keep one of the two", key->name,
                    earlier->line);
    } else if (value->kind != VALUE_NONE && key->read) {
        g_hash_table_insert(seen, (void *)key, (void *)value);
        key->read(value, key, target + key->offset);
    }
}

void keys_read(const Value *map, const Key *keys, void *target)
{
    if (map->kind != VALUE_NONE && !value_expect(map, VALUE_MAP))
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < value_count(map); i++)
        read_entry(value_at(map, i), keys, seen, target);
    for (const Key *key = keys; key->name; key++)
        if (key->is_required && !g_hash_table_contains(seen, key))
            value_error(map, "%s is missing; add it", key->name);
}

bool value_expect(const Value *value, ValueKind kind)
{
    static const char *const kinds[] = {
        [VALUE_NONE] = "nothing",
        [VALUE_TEXT] = "a single value",
        [VALUE_LIST] = "a list",
        [VALUE_MAP] = "keys with values",
    };
    static const char *const forms[] = {
        [VALUE_TEXT] = "write it after the colon, in quotes if it has signs in it",
        [VALUE_LIST] = "start each item with \"- \"",
        [VALUE_MAP] = "write each as \"key: value\", with a space after the colon",
    };
    if (value->kind != kind)
        value_error(value, "%s has %s in place of %s; %s", value->key, kinds[value->kind],
                    kinds[kind], forms[kind]);
    return value->kind == kind;
}

static void report_bad(const Value *value, const char *fault, const char *cure)
{
    value_error(value, "%s is \"%s\", which is %s; %s", value->key, value->text, fault, cure);
}

int value_choose(const Value *value, const char *const *names, size_t count)
{
    if (!value_expect(value, VALUE_TEXT))
        return -1;
    for (size_t i = 0; i < count; i++)
        if (spelling_matches(value->text, names[i]))
            return (int)i;
    g_autofree char *list = text_list_choices(names, count);
    value_error(value, "%s is \"%s\"; write %s", value->key, value->text, list);
    return -1;
}

void value_refuse(const Value *value, const char *feature)
{
    value_error(value, "%s asks for %s, which Agon does not support; do without it", value->key,
                feature);
}

void key_refuse(const Value *value, const Key *key, void *field)
{
    if (value->kind == VALUE_TEXT || value_count(value) > 0)
        value_refuse(value, key->feature);
}

void key_read_nested(const Value *value, const Key *key, void *field)
{
    keys_read(value, key->keys, field);
}

void key_keep_value(const Value *value, const Key *key, void *field)
{
    *(const Value **)field = value;
}

static void replace_text(char **field, char *text)
{
    g_free(*field);
    *field = text;
}

static void replace_list(GStrv *field, GStrv list)
{
    g_strfreev(*field);
    *field = list;
}

void key_read_text(const Value *value, const Key *key, void *field)
{
    if (value_expect(value, VALUE_TEXT))
        replace_text(field, g_strdup(value->text));
}

void key_read_line(const Value *value, const Key *key, void *field)
{
    if (!value_expect(value, VALUE_TEXT))
        return;
    GString *line = g_string_new(NULL);
    for (const char *at = value->text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isspace(character))
            g_string_append_unichar(line, character);
        else if (line->len > 0 && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
    }
    replace_text(field, g_strchomp(g_string_free(line, false)));
}

typedef enum { BLANKS_REFUSED, BLANKS_KEPT } QuotedBlanks;

static void read_list(const Value *list, QuotedBlanks blanks, GStrv *field)
{
    if (!value_expect(list, VALUE_LIST))
        return;
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (guint i = 0; i < value_count(list); i++)
        if ((blanks == BLANKS_KEPT && value_at(list, i)->is_quoted) ||
            value_expect(value_at(list, i), VALUE_TEXT))
            g_strv_builder_add(items, value_at(list, i)->text);
    replace_list(field, g_strv_builder_end(items));
}

void key_read_words(const Value *value, const Key *key, void *field)
{
    if (value->kind != VALUE_TEXT) {
        read_list(value, BLANKS_REFUSED, field);
        return;
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) parts = g_strsplit_set(value->text, ",; \t\n", -1);
    for (size_t i = 0; parts[i]; i++)
        if (*parts[i])
            g_strv_builder_add(words, parts[i]);
    replace_list(field, g_strv_builder_end(words));
}

void key_read_command(const Value *value, const Key *key, void *field)
{
    GStrv words = NULL;
    if (value->kind != VALUE_TEXT)
        read_list(value, BLANKS_KEPT, field);
    else if (g_shell_parse_argv(value->text, NULL, &words, NULL))
        replace_list(field, words);
    else
        report_bad(value, "not a command that a shell could split", "close its quotes");
}

bool value_parse_flag(const Value *value, bool *out)
{
    static const char *const pairs[] = {"no", "yes", "false", "true", "off", "on",
                                        "n",  "y",   "f",     "t",    "0",   "1"};
    int index = text_index_of(value->text, pairs, G_N_ELEMENTS(pairs));
    if (index >= 0)
        *out = index % 2;
    return index >= 0;
}

void key_read_flag(const Value *value, const Key *key, void *field)
{
    if (value_expect(value, VALUE_TEXT) && !value_parse_flag(value, field))
        report_bad(value, "neither yes nor no", "write one of those");
}

void key_read_enum(const Value *value, const Key *key, void *field)
{
    int index = value_choose(value, key->choices, key->choice_count);
    if (index >= 0)
        *(unsigned *)field = index;
}

void key_read_count(const Value *value, const Key *key, void *field)
{
    gint64 count = 0;
    if (!value_expect(value, VALUE_TEXT))
        return;
    g_autofree char *number = yaml_number_in_decimals(value->text);
    if (g_ascii_string_to_signed(number, 10, key->least, key->most, &count, NULL))
        *(uint32_t *)field = (uint32_t)count;
    else
        value_error(value, "%s is \"%s\"; write a whole number from %" PRId64 " to %" PRId64,
                    value->key, value->text, key->least, key->most);
}

static bool is_in_range(const Value *value, const Key *key, int64_t amount,
                        Figure (*format)(int64_t))
{
    if (amount >= key->least && amount <= key->most)
        return true;
    value_error(value, "%s is \"%s\", which means %s; write from %s to %s, with the unit",
                value->key, value->text, format(amount).text, format(key->least).text,
                format(key->most).text);
    return false;
}

/* 1:30 is hours and minutes, but 20:00 may well be minutes, and so may any 0:02 among seconds. */
static bool is_ambiguous_clock(const char *text, int64_t unit_ms)
{
    return g_regex_match_simple(unit_ms == MS_PER_S ? "^\\d+:\\d+$" : "^0*[1-9]\\d+:\\d+$", text, 0,
                                0);
}

void key_read_duration(const Value *value, const Key *key, void *field)
{
    int64_t ms = 0;
    bool is_short = key->unit == MS_PER_S;
    if (!value_expect(value, VALUE_TEXT))
        return;
    const char *cure = is_short ? "write it like 2s or 1500ms" : "write it like 5:00:00, 5h or 20m";
    g_autofree char *text = yaml_number_in_decimals(value->text);
    if (!duration_parse(text, key->unit ? key->unit : MS_PER_HOUR, &ms))
        report_bad(value, "not a duration", cure);
    else if (is_ambiguous_clock(value->text, key->unit) ||
             (ms != 0 && !duration_parse(text, key->unit, &ms)))
        report_bad(value, "ambiguous without a unit", cure);
    else if (is_in_range(value, key, ms, is_short ? format_limit : format_clock))
        *(int64_t *)field = ms;
}

static bool read_size(const Value *value, const Key *key, int64_t *out_bytes)
{
    if (!value_expect(value, VALUE_TEXT))
        return false;
    /* In much of the world that is 1024. */
    bool is_ambiguous = g_regex_match_simple("^[1-9]\\d{0,2}[.,]\\d{3}(?!\\d)", value->text, 0, 0);
    g_autofree char *text = yaml_number_in_decimals(value->text);
    if (!is_ambiguous && size_parse(text, key->unit, out_bytes))
        return is_in_range(value, key, *out_bytes, format_size);
    report_bad(value, is_ambiguous ? "ambiguous" : "not a size", "write it like 1024 MiB");
    return false;
}

void key_read_bytes(const Value *value, const Key *key, void *field)
{
    int64_t bytes = 0;
    if (read_size(value, key, &bytes))
        *(int64_t *)field = bytes;
}

void key_read_kib(const Value *value, const Key *key, void *field)
{
    int64_t bytes = 0;
    if (read_size(value, key, &bytes))
        *(int64_t *)field = bytes / KIB;
}

void key_read_date(const Value *value, const Key *key, void *field)
{
    g_autoptr(GError) error = NULL;
    if (value_expect(value, VALUE_TEXT) && !date_parse(value->text, field, &error))
        value_error(value, "%s is \"%s\": %s", value->key, value->text, error->message);
}
