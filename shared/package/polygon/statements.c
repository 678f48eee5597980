#include "shared/package/polygon/polygon.h"

#include "shared/package/statement.h"

#include <string.h>

#define LARGEST_EXAMPLE_BYTES MIB

/* Polygon names languages in English. One that is not here keeps that name. */
static const char *const codes[][2] = {
    {"arabic", "ar"},    {"armenian", "hy"},   {"azerbaijani", "az"}, {"belarusian", "be"},
    {"bulgarian", "bg"}, {"chinese", "zh"},    {"english", "en"},     {"french", "fr"},
    {"georgian", "ka"},  {"german", "de"},     {"indonesian", "id"},  {"italian", "it"},
    {"japanese", "ja"},  {"kazakh", "kk"},     {"korean", "ko"},      {"kyrgyz", "ky"},
    {"persian", "fa"},   {"polish", "pl"},     {"portuguese", "pt"},  {"romanian", "ro"},
    {"russian", "ru"},   {"spanish", "es"},    {"turkish", "tr"},     {"ukrainian", "uk"},
    {"uzbek", "uz"},     {"vietnamese", "vi"},
};

static const char *language_of(const Value *element)
{
    const char *name = xml_text(element, "language");
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (strcmp(name, codes[i][0]) == 0)
            return codes[i][1];
    return g_regex_match_simple("^[a-z]{2,20}$", name, 0, 0) ? name : "";
}

/* The English one, or else the first, or NULL. */
static const Value *choose(const GPtrArray *elements)
{
    for (guint i = 0; i < elements->len; i++)
        if (strcmp(language_of(elements->pdata[i]), "en") == 0)
            return elements->pdata[i];
    return elements->len ? elements->pdata[0] : NULL;
}

static void take_example_file(const Reader *reader, const char *name, Asset **slot)
{
    g_autoptr(GBytes) bytes = reader_bytes(reader, name, LARGEST_EXAMPLE_BYTES);
    g_autoptr(GString) text = g_string_new(bytes ? g_bytes_get_data(bytes, NULL) : "");
    g_string_replace(text, "\r\n", "\n", 0);
    test_set_file(slot, reader_made_asset(reader, (*slot)->name, text->str));
}

/* The jury may have written them by hand, as it must for an interactive problem. */
static void read_examples(const Reader *reader, const char *language)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *input = g_strdup_printf("statements/%s/example.%02u", language, number);
        g_autofree char *answer = g_strconcat(input, ".a", NULL);
        if (!reader_has(reader, input) || !reader_has(reader, answer))
            return;
        Test *example = test_new(name_base(input), NULL, NULL);
        example->is_sample = true;
        g_ptr_array_add(reader->problem->examples, example);
        take_example_file(reader, input, &example->input);
        take_example_file(reader, answer, &example->answer);
    }
}

static void read_files(Reader *reader, const GPtrArray *statements)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(StatementFile));
    for (guint i = 0; i < statements->len; i++) {
        const Value *element = statements->pdata[i];
        const char *charset = xml_text(element, "charset");
        StatementFile file = {xml_text(element, "path"), language_of(element),
                              *charset && g_ascii_strcasecmp(charset, "UTF-8") ? charset : NULL};
        /* Some lie in folders with a dot, which copies often lose. */
        if (*file.name && reader_has(reader, file.name))
            g_array_append_val(files, file);
    }
    g_free(statement_read_files(reader, (const StatementFile *)files->data, files->len));
}

void polygon_read_statements(const Polygon *polygon)
{
    Problem *problem = polygon->reader->problem;
    g_autoptr(GPtrArray) names = xml_find_all(polygon->root, "names/name");
    g_autoptr(GPtrArray) statements = xml_find_all(polygon->root, "statements/statement");
    const char *name = xml_text(choose(names), "value");
    if (*name) {
        g_free(problem->name);
        problem->name = g_strdup(name);
    }
    read_files(polygon->reader, statements);
    read_examples(polygon->reader, xml_text(choose(statements), "language"));
}
