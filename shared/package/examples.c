#include "shared/package/examples.h"

#include <string.h>

static void add_example(const Reader *reader, Asset *input, Asset *answer)
{
    Test *example = test_new("example", NULL, NULL);
    g_ptr_array_add(reader->problem->examples, example);
    test_set_file(&example->input, input);
    test_set_file(&example->answer, answer);
}

void examples_add_dialogue(const Reader *reader, const char *name)
{
    add_example(reader, reader_asset(reader, name, "input"),
                reader_made_asset(reader, "answer", ""));
}

/* The stem with the first of the endings that makes it a file, or NULL. Caller frees. */
static char *find_file(const Reader *reader, const char *stem, const char *const *endings)
{
    for (; *endings; endings++) {
        g_autofree char *name = g_strconcat(stem, *endings, NULL);
        if (reader_has(reader, name))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* The tests' own files come last, and not at all if they are an interactor's secrets. */
static void add_sample(const Reader *reader, const char *stem)
{
    bool is_secret = reader->problem->kind == KIND_INTERACTIVE;
    g_autofree char *dialogue = find_file(reader, stem, (const char *[]){".interaction", NULL});
    g_autofree char *input =
        find_file(reader, stem, (const char *[]){".in.statement", is_secret ? NULL : ".in", NULL});
    g_autofree char *answer = find_file(
        reader, stem, (const char *[]){".ans.statement", ".out", is_secret ? NULL : ".ans", NULL});
    if (dialogue)
        examples_add_dialogue(reader, dialogue);
    else if (input && answer)
        add_example(reader, reader_asset(reader, input, "input"),
                    reader_asset(reader, answer, "answer"));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void examples_read_icpc(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "data/sample");
    g_autoptr(GRegex) ending = g_regex_new(
        "\\.(in|interaction|in\\.statement|ans\\.statement|out)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
    bool has_stand_in = false;
    for (size_t i = 0; names[i]; i++) {
        if (!g_regex_match(ending, names[i], 0, NULL))
            continue;
        has_stand_in |= !g_str_has_suffix(names[i], ".in");
        g_ptr_array_add(stems, g_regex_replace_literal(ending, names[i], -1, 0, "", 0, NULL));
    }
    if (!has_stand_in)
        return;
    g_ptr_array_set_size(reader->problem->examples, 0);
    g_ptr_array_sort(stems, compare_texts);
    for (guint i = 0; i < stems->len; i++)
        if (i == 0 || strcmp(stems->pdata[i], stems->pdata[i - 1]) != 0)
            add_sample(reader, stems->pdata[i]);
}
