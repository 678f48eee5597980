#include "shared/problem/language_file.h"

#include "shared/base/keys.h"
#include "shared/base/units.h"
#include "shared/base/yaml_file.h"
#include "shared/problem/asset.h"
#include "shared/problem/judging.h"

#include <string.h>

#define MAX_LANGUAGES 200

static const char *const entry_rules[] = {[ENTRY_FILE] = "file", [ENTRY_JVM_MAIN] = "jvm_main"};
static const char *const syntaxes[] = {[SYNTAX_OTHER] = "other", "c", "java", "pascal"};
static const char *const probe_turns[] = {[PROBE_FIRST] = "first", "later", "last"};

static void read_extensions(const Value *value, const Key *key, void *field)
{
    key_read_words(value, key, field);
    for (char **extension = *(GStrv *)field; *extension; extension++)
        if (**extension == '.')
            memmove(*extension, *extension + 1, strlen(*extension));
}

static void read_paths(const Value *value, const Key *key, void *field)
{
    key_read_command(value, key, field);
    for (char **path = *(GStrv *)field; *path; path++)
        if (**path != '/' && **path != '~')
            value_error(value, "the path %s is relative; write it from / or ~", *path);
}

static void read_percent(const Value *value, const Key *key, void *field)
{
    if (!value_expect(value, VALUE_TEXT))
        return;
    g_autofree char *number = g_strdelimit(yaml_number_in_decimals(value->text), ",", '.');
    char *end = NULL;
    double factor = g_ascii_strtod(number, &end);
    if (!*end && factor >= 0.1 && factor <= 100)
        *(uint32_t *)field = (uint32_t)(factor * 100 + 0.5);
    else
        value_error(value, "%s is \"%s\"; write a number from 0.1 to 100, like 1.5", value->key,
                    value->text);
}

static const Key probe_keys[] = {
    {"file", KEY_LINE(Language, probe_file)},
    {"source", KEY_TEXT(Language, probe_source)},
    {"turn", KEY_ENUM(Language, probe_turn, probe_turns)},
    {0},
};

static const Key speed_up_keys[] = {
    {"prepare", KEY_COMMAND(Language, speed_up_prepare)},
    {"flags", KEY_COMMAND(Language, speed_up_flags)},
    {0},
};

static const Key language_keys[] = {
    {"name", KEY_LINE(Language, name)},
    {"extensions", KEY_FIELD(read_extensions, Language, extensions, GStrv)},
    {"marker_files", KEY_WORDS(Language, marker_files)},
    {"compile", KEY_COMMAND(Language, compile)},
    {"run", KEY_COMMAND(Language, run)},
    {"version", KEY_COMMAND(Language, version)},
    {"packages", KEY_WORDS(Language, packages)},
    {"paths", KEY_FIELD(read_paths, Language, paths, GStrv)},
    {"look_in", KEY_FIELD(read_paths, Language, look_in, GStrv)},
    {"keep", KEY_WORDS(Language, keep)},
    {"speed_up", KEY_NESTED(speed_up_keys)},
    {"compile_time", KEY_DURATION(Language, compile_cpu_ms), .unit = MS_PER_S, .least = 100,
     .most = MAX_TOOL_WALL_MS / 3},
    {"compile_memory", KEY_KIB(Language, compile_memory_kib), .unit = MIB, .least = 16 * MIB,
     .most = 64 * GIB},
    {"syntax", KEY_ENUM(Language, syntax, syntaxes)},
    {"needs_utf8", KEY_FLAG(Language, needs_utf8)},
    {"refuse_assembly", KEY_FLAG(Language, refuses_assembly)},
    {"entry", KEY_ENUM(Language, entry, entry_rules)},
    {"out_of_memory", KEY_TEXT(Language, out_of_memory)},
    {"extra_memory", KEY_KIB(Language, extra_memory_kib), .unit = MIB, .most = 64 * GIB},
    {"time_factor", KEY_FIELD(read_percent, Language, time_percent, uint32_t)},
    {"probe", KEY_NESTED(probe_keys)},
    {0},
};

static void check_complete(const Value *value, const Language *language)
{
    if (!language->run[0])
        value_error(value, "%s has no run command; add one, or use the id of a built-in language",
                    language->id);
    if (!language->extensions[0] && !language->marker_files[0])
        value_error(value, "%s has no extensions; add those of its source files", language->id);
    if (language->refuses_assembly && language->syntax != SYNTAX_C &&
        language->syntax != SYNTAX_PASCAL)
        value_error(value,
                    "assembly cannot be found in %s; refuse_assembly needs syntax c or pascal",
                    language->id);
    if ((*language->probe_file || *language->probe_source) &&
        !(*language->probe_source && asset_name_is_safe(language->probe_file)))
        value_error(value, "the probe of %s is incomplete; give it a plain file name and a source",
                    language->id);
}

static void read_language(GPtrArray *languages, const Value *value)
{
    if (!g_regex_match_simple("^[A-Za-z0-9][-A-Za-z0-9_+.#]{0,31}$", value->key, 0, 0)) {
        value_error(value, "\"%s\" cannot be a language's id; use one short word, like cpp20",
                    value->key);
        return;
    }
    Language *language = (Language *)language_find(languages, value->key);
    if (!language) {
        language = language_new(value->key);
        g_ptr_array_add(languages, language);
    }
    keys_read(value, language_keys, language);
    check_complete(value, language);
}

void language_file_load(GPtrArray *languages, const char *path, Findings *findings)
{
    g_autoptr(Document) document = yaml_file_load(path, findings);
    if (!document || document->root->kind == VALUE_NONE || !value_expect(document->root, VALUE_MAP))
        return;
    if (value_count(document->root) > MAX_LANGUAGES) {
        value_error(document->root, "there are more than %d languages; remove some", MAX_LANGUAGES);
        return;
    }
    for (guint i = 0; i < value_count(document->root); i++) {
        const Value *value = value_at(document->root, i);
        const Value *first = value_find(document->root, value->key);
        if (first && first != value && g_ascii_strcasecmp(first->key, value->key) == 0)
            value_error(value, "%s is already given on line %u; join the two", value->key,
                        first->line);
        read_language(languages, value);
    }
}
