/* Built from libyaml's events, since its own loader has no limits. An alias shares what it refers
 * to, but counts in full towards the limit, so no reader of the tree can be kept busy for long. */
#include "shared/base/yaml_file.h"

#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/base/units.h"

#include <string.h>
#include <yaml.h>

#define LARGEST_FILE_BYTES (4 * MIB)
#define LARGEST_EXPANSION_BYTES (16 * MIB)
#define VALUE_BYTES 32 /* About what a value takes beside its text. */
#define DEEPEST_NESTING 32

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    const Value *value;
    size_t size_bytes;
} Anchor;

typedef struct {
    yaml_parser_t parser;
    const char *text;
    Document *document;
    GHashTable *anchors; /* Only of finished values, so nothing can contain itself. */
    size_t expanded_bytes;
    unsigned depth;
} Loader;

static Value *load_value(Loader *loader, const yaml_event_t *event, Value *parent, const char *key);

static unsigned line_of(yaml_mark_t mark)
{
    return (unsigned)mark.line + 1;
}

static void *refuse(const Loader *loader, const yaml_event_t *event, const char *message)
{
    findings_error(loader->document->findings, loader->document->path, line_of(event->start_mark),
                   "%s", message);
    return NULL;
}

static bool is_indented_with_tab(const char *text, size_t lines_before)
{
    for (; lines_before > 0 && strchr(text, '\n'); lines_before--)
        text = strchr(text, '\n') + 1;
    return text[strspn(text, " ")] == '\t';
}

static void report_syntax(const Loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    const Document *document = loader->document;
    if (parser->error == YAML_SCANNER_ERROR &&
        is_indented_with_tab(loader->text, parser->problem_mark.line)) {
        findings_error(document->findings, document->path, line_of(parser->problem_mark),
                       "this line is indented with a tab, which YAML forbids; use spaces");
        return;
    }
    /* An unclosed quote or a key without a colon shows only later; the context is its start. */
    bool began_earlier = parser->error == YAML_SCANNER_ERROR && parser->context;
    unsigned line = line_of(began_earlier ? parser->context_mark : parser->problem_mark);
    findings_error(document->findings, document->path,
                   parser->error == YAML_READER_ERROR ? 0 : line,
                   "this is not YAML (%s); write \"key: value\", line up the keys, and put quotes "
                   "around a text with a colon or other signs in it",
                   parser->problem);
}

static bool next_event(Loader *loader, yaml_event_t *event)
{
    if (yaml_parser_parse(&loader->parser, event))
        return true;
    report_syntax(loader);
    return false;
}

static bool load_entry(Loader *loader, const yaml_event_t *key, Value *map)
{
    if (key->type != YAML_SCALAR_EVENT)
        return refuse(loader, key,
                      "a key must be plain text; put quotes around a text with { or [");
    loader->expanded_bytes += key->data.scalar.length;
    g_auto(yaml_event_t) event = {0};
    if (!next_event(loader, &event))
        return false;
    Value *value = load_value(loader, &event, map, (const char *)key->data.scalar.value);
    if (value)
        value->line = line_of(key->start_mark);
    return value;
}

static bool is_merge(const Value *entry)
{
    return strcmp(entry->key, "<<") == 0;
}

static bool merge_map(Value *map, const Value *source, GHashTable *taken_keys)
{
    if (source->kind != VALUE_MAP) {
        value_error(source, "<< needs keys with values to merge; write it like <<: *defaults");
        return false;
    }
    for (guint i = 0; i < value_count(source); i++)
        if (g_hash_table_add(taken_keys, (void *)value_at(source, i)->key))
            g_ptr_array_add(map->items, source->items->pdata[i]);
    return true;
}

/* Replaces each << with the entries that it names. The map's own keys win, then the earliest. */
static bool resolve_merges(Value *map)
{
    g_autoptr(GPtrArray) written = g_steal_pointer(&map->items);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GHashTable) taken_keys = g_hash_table_new(g_str_hash, g_str_equal);
    map->items = g_ptr_array_new();
    for (guint i = 0; i < written->len; i++) {
        Value *entry = written->pdata[i];
        if (!is_merge(entry)) {
            g_hash_table_add(taken_keys, (void *)entry->key);
            g_ptr_array_add(map->items, entry);
        } else if (entry->kind == VALUE_LIST) {
            g_ptr_array_extend(sources, entry->items, NULL, NULL);
        } else {
            g_ptr_array_add(sources, entry);
        }
    }
    for (guint i = 0; i < sources->len; i++)
        if (!merge_map(map, sources->pdata[i], taken_keys))
            return false;
    return true;
}

static Value *load_items(Loader *loader, const yaml_event_t *start, Value *parent)
{
    if (++loader->depth > DEEPEST_NESTING)
        return refuse(loader, start,
                      "nested more than " G_STRINGIFY(DEEPEST_NESTING) " deep; flatten it");
    while (true) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(loader, &event))
            return NULL;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        if (parent->kind == VALUE_MAP ? !load_entry(loader, &event, parent)
                                      : !load_value(loader, &event, parent, NULL))
            return NULL;
    }
    loader->depth--;
    return parent->kind != VALUE_MAP || resolve_merges(parent) ? parent : NULL;
}

static Value *load_scalar(Loader *loader, const yaml_event_t *event, Value *parent, const char *key)
{
    static const char *const nulls[] = {"~", "null"};
    const char *text = (const char *)event->data.scalar.value;
    bool is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null = !is_quoted && text_index_of(text, nulls, G_N_ELEMENTS(nulls)) >= 0;
    loader->expanded_bytes += event->data.scalar.length;
    Value *value = document_add_text(loader->document, parent, key, is_null ? "" : text,
                                     line_of(event->start_mark));
    value->is_quoted = is_quoted;
    if (is_quoted && value->kind == VALUE_NONE)
        value->text = g_string_chunk_insert(loader->document->texts, text);
    return value;
}

static Value *load_alias(Loader *loader, const yaml_event_t *event, Value *parent, const char *key)
{
    const Anchor *anchor = g_hash_table_lookup(loader->anchors, event->data.alias.anchor);
    if (!anchor)
        return refuse(loader, event,
                      "this alias refers to nothing above it; put quotes around a text with a *");
    loader->expanded_bytes += anchor->size_bytes;
    if (loader->expanded_bytes > LARGEST_EXPANSION_BYTES)
        return refuse(loader, event, "aliases expand the file past 16 MiB; use fewer of them");
    Value *value =
        document_add(loader->document, parent, VALUE_NONE, key, line_of(event->start_mark));
    value->kind = anchor->value->kind;
    value->text = anchor->value->text;
    value->is_quoted = anchor->value->is_quoted;
    value->items = anchor->value->items ? g_ptr_array_ref(anchor->value->items) : NULL;
    return value;
}

static Value *load_value(Loader *loader, const yaml_event_t *event, Value *parent, const char *key)
{
    if (event->type == YAML_ALIAS_EVENT)
        return load_alias(loader, event, parent, key);
    size_t start_bytes = loader->expanded_bytes;
    loader->expanded_bytes += VALUE_BYTES;
    if (loader->expanded_bytes > LARGEST_EXPANSION_BYTES)
        return refuse(loader, event, "the file has too many values; shorten it");
    const yaml_char_t *name = NULL;
    Value *value = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        name = event->data.scalar.anchor;
        value = load_scalar(loader, event, parent, key);
    } else {
        bool is_map = event->type == YAML_MAPPING_START_EVENT;
        name = is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
        value = load_items(loader, event,
                           document_add(loader->document, parent, is_map ? VALUE_MAP : VALUE_LIST,
                                        key, line_of(event->start_mark)));
    }
    Anchor anchor = {value, loader->expanded_bytes - start_bytes};
    if (value && name)
        g_hash_table_insert(loader->anchors, g_strdup((const char *)name),
                            g_memdup2(&anchor, sizeof anchor));
    return value;
}

static bool load_root(Loader *loader, const yaml_event_t *event)
{
    Value *earlier = loader->document->root;
    const Value *value = load_value(loader, event, NULL, NULL);
    if (!value || earlier->kind == VALUE_NONE)
        return value;
    loader->document->root = earlier;
    return value->kind == VALUE_NONE ||
           refuse(loader, event, "a second document starts here; remove the --- above it");
}

static bool load_stream(Loader *loader)
{
    bool is_at_root = false;
    while (true) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(loader, &event) || (is_at_root && !load_root(loader, &event)))
            return false;
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
        is_at_root = event.type == YAML_DOCUMENT_START_EVENT;
    }
}

static gboolean append_mended(const GMatchInfo *match, GString *text, void *unused)
{
    g_autofree char *high = g_match_info_fetch(match, 1);
    g_autofree char *low = g_match_info_fetch(match, 2);
    if (text_is_empty(high)) {
        g_string_append_c(text, ' ');
        return false;
    }
    const gunichar2 pair[] = {(gunichar2)g_ascii_strtoull(high, NULL, 16),
                              (gunichar2)g_ascii_strtoull(low, NULL, 16)};
    g_autofree char *character = g_utf16_to_utf8(pair, G_N_ELEMENTS(pair), NULL, NULL, NULL);
    g_string_append(text, character);
    return false;
}

/* libyaml refuses the pair of escapes that JSON writes for an emoji, and takes for text the
 * no-break spaces that come with a piece pasted from a page. */
static char *mend(const char *text)
{
    g_autoptr(GRegex) flaws =
        g_regex_new("\\\\u([dD][89abAB][[:xdigit:]]{2})\\\\u([dD][c-fC-F][[:xdigit:]]{2})|"
                    "(?<=^|[\\n :-]|\\xc2\\xa0)\\xc2\\xa0",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(flaws, text, (gssize)strlen(text), 0, 0, append_mended, NULL, NULL);
}

Document *yaml_file_load(const char *path, Findings *findings)
{
    g_autofree char *as_saved = text_file_read_utf8(path, LARGEST_FILE_BYTES, findings);
    if (!as_saved)
        return NULL;
    g_autofree char *text = mend(as_saved);
    g_autoptr(Document) document = document_new(path, findings);
    document_add(document, NULL, VALUE_NONE, NULL, 0);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Loader loader = {.text = text, .document = document, .anchors = anchors};
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text, strlen(text));
    bool is_sound = load_stream(&loader);
    yaml_parser_delete(&loader.parser);
    return is_sound ? g_steal_pointer(&document) : NULL;
}

char *yaml_number_in_decimals(const char *text)
{
    g_autoptr(GRegex) separator = g_regex_new("(?<=\\d)_+(?=\\d)", G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(separator, text, -1, 0, "", 0, NULL);
    double number = 0;
    if (g_regex_match_simple("^(?:0o[0-7]+|0b[01]+)$", bare, G_REGEX_RAW, 0))
        number = (double)g_ascii_strtoull(bare + 2, NULL, bare[1] == 'o' ? 8 : 2);
    else if (g_regex_match_simple("^(?:0x[[:xdigit:]]+|\\+\\d+(?:\\.\\d*)?|"
                                  "[-+]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)[eE][-+]?\\d+)$",
                                  bare, G_REGEX_RAW, 0))
        number = g_ascii_strtod(bare, NULL);
    else
        return g_steal_pointer(&bare);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.15g", number));
}
