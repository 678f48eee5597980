#include "shared/package/constants.h"

#include "shared/base/files.h"
#include "shared/base/yaml_file.h"

#include <string.h>

#define LARGEST_SOURCE_BYTES (16 * MIB)

/* How a constant is mentioned; the first group is its name. */
#define NAME "(\\w+(?:\\.\\w+)?)"
#define IN_BRACES "\\{\\{" NAME "\\}\\}"
#define IN_LATEX "\\\\constant\\s*\\{" NAME "\\}"

/* C++ cannot read YAML's 1_000. Caller frees. */
static char *text_of(const Value *value)
{
    bool has_separators =
        !value->is_quoted && g_regex_match_simple("^[-+]?\\d[\\d.]*_[\\d_.]*$", value->text, 0, 0);
    return has_separators ? yaml_number_in_decimals(value->text) : g_strdup(value->text);
}

static void add_constant(Constants *constants, const Value *value)
{
    const Value *main = value->kind == VALUE_MAP ? value_find(value, "value") : value;
    if (!main || main->kind == VALUE_LIST || main->kind == VALUE_MAP) {
        value_error(value, "the constant %s has no single value; write it like %s: 5", value->key,
                    value->key);
        return;
    }
    g_hash_table_insert(constants, g_strdup(value->key), text_of(main));
    g_hash_table_insert(constants, g_strconcat(value->key, ".value", NULL), text_of(main));
    for (guint i = 0; i < value_count(value); i++)
        g_hash_table_insert(constants, g_strconcat(value->key, ".", value_at(value, i)->key, NULL),
                            text_of(value_at(value, i)));
}

Constants *constants_read(const Reader *reader)
{
    Constants *constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Document) document = reader_yaml_again(reader, "problem.yaml");
    const Value *map = document && document->root->kind == VALUE_MAP
                           ? value_find(document->root, "constants")
                           : NULL;
    for (guint i = 0; map && i < value_count(map); i++)
        add_constant(constants, value_at(map, i));
    return constants;
}

/* A mention of something else stays as it is. */
static gboolean append_value(const GMatchInfo *match, GString *text, void *constants)
{
    g_autofree char *mention = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = g_hash_table_lookup(constants, name);
    g_string_append(text, value ? value : mention);
    return false;
}

static char *fill_text(Constants *constants, const char *pattern, const char *text)
{
    g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(mention, text, -1, 0, 0, append_value, constants, NULL);
}

/* NULL if the file needs no change, as one that is not text never does. */
static Asset *fill_file(Constants *constants, const char *pattern, const Reader *reader,
                        const Asset *file)
{
    g_autoptr(GBytes) content =
        g_hash_table_size(constants) ? file_read(file->path, LARGEST_SOURCE_BYTES, NULL) : NULL;
    const char *text = content ? g_bytes_get_data(content, NULL) : NULL;
    if (!text || strlen(text) != g_bytes_get_size(content))
        return NULL;
    g_autofree char *filled = fill_text(constants, pattern, text);
    return strcmp(filled, text) != 0 ? reader_made_asset(reader, file->name, filled) : NULL;
}

static void fill_program(Constants *constants, const char *pattern, const Reader *reader,
                         Program *program)
{
    for (guint i = 0; i < program->files->len; i++) {
        Asset *filled = fill_file(constants, pattern, reader, program->files->pdata[i]);
        if (!filled)
            continue;
        asset_free(program->files->pdata[i]);
        program->files->pdata[i] = filled;
    }
}

void constants_fill_program(Constants *constants, const Reader *reader, Program *program)
{
    fill_program(constants, IN_BRACES, reader, program);
}

static void fill_statements(Constants *constants, const Reader *reader)
{
    const Problem *problem = reader->problem;
    for (guint i = 0; i < problem->booklet.statements->len; i++) {
        Statement *statement = problem->booklet.statements->pdata[i];
        g_autofree char *raw = statement->text;
        statement->text = fill_text(
            constants, statement->format == STATEMENT_MARKDOWN ? IN_BRACES : IN_LATEX, raw);
    }
    for (guint i = 0; i < problem->pending->programs->len; i++)
        fill_program(constants, IN_LATEX, reader, problem->pending->programs->pdata[i]);
}

void constants_fill_problem(Constants *constants, const Reader *reader)
{
    const Problem *problem = reader->problem;
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    g_ptr_array_extend(programs, problem->includes, NULL, NULL);
    for (guint i = 0; i < problem->solutions->len; i++)
        g_ptr_array_add(programs, ((Solution *)problem->solutions->pdata[i])->program);
    for (guint i = 0; i < programs->len; i++)
        constants_fill_program(constants, reader, programs->pdata[i]);
    fill_statements(constants, reader);
}

Document *constants_yaml(Constants *constants, const Reader *reader, const char *name)
{
    if (g_hash_table_size(constants) == 0 || !reader_has(reader, name))
        return reader_yaml(reader, name);
    g_autofree char *text = reader_text(reader, name);
    g_autofree char *filled = text ? fill_text(constants, IN_BRACES, text) : NULL;
    if (!text || strcmp(filled, text) == 0)
        return text ? reader_yaml(reader, name) : NULL;
    Asset *copy = reader_made_asset(reader, name, filled);
    Document *document = copy ? yaml_file_load(copy->path, reader->findings) : NULL;
    g_clear_pointer(&copy, asset_free);
    g_autofree char *path = g_build_filename(reader->path, name, NULL);
    if (document)
        document->path = g_string_chunk_insert(document->texts, path);
    return document;
}
