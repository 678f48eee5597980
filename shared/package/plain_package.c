/* A plain folder: pairs of files in tests/ or in the folder itself, in the usual spellings. */
#include "shared/package/formats.h"

#include "shared/base/text.h"
#include "shared/package/problem_yaml.h"
#include "shared/package/programs.h"
#include "shared/package/test_files.h"

#include <string.h>

typedef enum { SIDE_INPUT, SIDE_ANSWER } Side;

/* A pattern's groups, joined, are the test's name. The partner is the file to ask for when this one
 * is alone. The first row that fits counts. */
static const struct {
    const char *pattern;
    Side side;
    const char *partner;
} spellings[] = {
    {"^(.*/|)(?:in|input|inputs)/(?:input[-_.]?)?(.+?)(?:\\.in)?(?:\\.txt)?$", SIDE_INPUT,
     "\\1output/\\2"},
    {"^(.*/|)(?:out|output|outputs|ans|answers)/"
     "(?:output[-_.]?)?(.+?)(?:\\.out|\\.ans)?(?:\\.txt)?$",
     SIDE_ANSWER, "\\1input/\\2"},
    {"^(.+)()\\.(?:in|inp|dat)(?:\\.txt)?$", SIDE_INPUT, "\\1.ans"},
    {"^(.+)()\\.(?:ans|out|a|ok|sol)(?:\\.txt)?$", SIDE_ANSWER, "\\1.in"},
    {"^(.+)()[-_/](?:in|input)\\.txt$", SIDE_INPUT, "\\1.ans"},
    {"^(.+)()[-_/](?:out|output|ans|answer)\\.txt$", SIDE_ANSWER, "\\1.in"},
    {"^(.*/|)(?:in|input)[-_.]?(\\d[^/]*?)(?:\\.txt)?$", SIDE_INPUT, "\\1output\\2.txt"},
    {"^(.*/|)(?:out|output|ans|answer)[-_.]?(\\d[^/]*?)(?:\\.txt)?$", SIDE_ANSWER,
     "\\1input\\2.txt"},
    {"^(.*/|)(\\d+)$", SIDE_INPUT, "\\1\\2.a"},
};

static const char *const test_folders[] = {"tests", "test", "testcases", "data"};
static const char *const side_folders[] = {"in",     "input",   "inputs", "out",
                                           "output", "outputs", "ans",    "answers"};

typedef struct {
    char *name;
    char *files[2]; /* By Side. */
    char *partner;  /* Of the first file found. */
} Pair;

typedef struct {
    Reader *reader;
    GRegex *patterns[G_N_ELEMENTS(spellings)];
    GPtrArray *pairs;
    GHashTable *by_name; /* Borrows from pairs. */
    const char *folder;  /* With its slash, or empty. */
} Search;

static void pair_free(void *data)
{
    Pair *pair = data;
    g_free(pair->name);
    g_free(pair->files[SIDE_INPUT]);
    g_free(pair->files[SIDE_ANSWER]);
    g_free(pair->partner);
    g_free(pair);
}

static Pair *pair_for(Search *search, const GMatchInfo *match, const char *partner)
{
    g_autofree char *name = g_match_info_expand_references(match, "\\1\\2", NULL);
    Pair *pair = g_hash_table_lookup(search->by_name, name);
    if (pair)
        return pair;
    g_autofree char *expanded = g_match_info_expand_references(match, partner, NULL);
    pair = g_new0(Pair, 1);
    pair->name = g_steal_pointer(&name);
    pair->partner = g_strconcat(search->folder, expanded, NULL);
    g_ptr_array_add(search->pairs, pair);
    g_hash_table_insert(search->by_name, pair->name, pair);
    return pair;
}

static bool sort_file(Search *search, const char *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(search->patterns[i], file + strlen(search->folder), 0, &match))
            continue;
        char **slot = &pair_for(search, match, spellings[i].partner)->files[spellings[i].side];
        if (*slot)
            reader_error(search->reader, file, "this test already has %s; remove one of the two",
                         *slot);
        else
            *slot = g_strdup(file);
        return true;
    }
    return false;
}

/* With its slash; empty if the tests lie in the package itself. */
static char *find_test_folder(const Reader *reader, char *const *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(test_folders); i++)
        for (size_t j = 0; names[j]; j++)
            if (g_ascii_strcasecmp(names[j], test_folders[i]) == 0 &&
                reader_has_folder(reader, names[j]))
                return g_strconcat(names[j], "/", NULL);
    return g_strdup("");
}

static void search_test_folder(Search *search)
{
    g_auto(GStrv) files = reader_walk(search->reader, search->folder);
    for (size_t i = 0; files[i]; i++)
        if (!sort_file(search, files[i]))
            reader_warn(search->reader, files[i],
                        "this is not used; to make it a test, call it NAME.in or NAME.ans");
}

static void search_package(Search *search, char *const *names)
{
    for (size_t i = 0; names[i]; i++) {
        if (!reader_has_folder(search->reader, names[i])) {
            /* What a compiler leaves behind. */
            if (strcmp(names[i], "a.out") != 0 || reader_has(search->reader, "a.in"))
                sort_file(search, names[i]);
        } else if (text_index_of(names[i], side_folders, G_N_ELEMENTS(side_folders)) >= 0) {
            g_auto(GStrv) files = reader_walk(search->reader, names[i]);
            for (size_t j = 0; files[j]; j++)
                sort_file(search, files[j]);
        }
    }
}

static bool is_sample(const Pair *pair)
{
    return g_ascii_strncasecmp(pair->name, "sample", strlen("sample")) == 0;
}

static int compare_pairs(const void *a, const void *b)
{
    const Pair *x = *(const Pair *const *)a;
    const Pair *y = *(const Pair *const *)b;
    int order = is_sample(y) - is_sample(x);
    return order ? order : text_compare_naturally(x->name, y->name);
}

static GPtrArray *find_pairs(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "");
    g_autofree char *folder = find_test_folder(reader, names);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {.reader = reader,
                     .pairs = g_ptr_array_new_with_free_func(pair_free),
                     .by_name = by_name,
                     .folder = folder};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        search.patterns[i] =
            g_regex_new(spellings[i].pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    if (*folder)
        search_test_folder(&search);
    else
        search_package(&search, names);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_regex_unref(search.patterns[i]);
    g_ptr_array_sort(search.pairs, compare_pairs);
    return search.pairs;
}

bool plain_package_is_at(Reader *reader)
{
    if (reader_has(reader, "problem.yaml") || reader_has(reader, "statement.md"))
        return true;
    g_autoptr(GPtrArray) pairs = find_pairs(reader);
    for (guint i = 0; i < pairs->len; i++)
        if (((const Pair *)pairs->pdata[i])->files[SIDE_INPUT])
            return true;
    return false;
}

static void read_tests(Reader *reader, GStrv arguments)
{
    g_autoptr(GPtrArray) pairs = find_pairs(reader);
    if (pairs->len == 0)
        reader_error(reader, "",
                     "there are no tests; add tests/NAME.in and tests/NAME.ans for each");
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = pairs->pdata[i];
        test_files_add(
            reader,
            &(TestFiles){
                .name = pair->name,
                .input = pair->files[SIDE_INPUT] ? pair->files[SIDE_INPUT] : pair->partner,
                .answer = pair->files[SIDE_ANSWER] ? pair->files[SIDE_ANSWER] : pair->partner,
                .is_sample = is_sample(pair),
                .arguments = arguments,
            });
    }
}

/* Ignoring a teacher's checker would fail every answer that is right but different. */
static void refuse_other_checkers(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "");
    for (size_t i = 0; names[i] && reader->problem->validators->len == 0; i++)
        if (g_regex_match_simple("^(check|checker|interactor|grader)(\\.\\w+)?$", names[i],
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0))
            reader_error(reader, names[i],
                         "Agon does not support testlib checkers, interactors and graders; remove "
                         "it, or write an ICPC validator and put it in output_validator/");
}

void plain_package_read(Reader *reader)
{
    g_autoptr(ProblemYaml) yaml = problem_yaml_read(reader);
    yaml->is_legacy = false;
    g_auto(GStrv) arguments = problem_yaml_apply(yaml, reader);
    refuse_other_checkers(reader);
    read_tests(reader, arguments);
    programs_read_solutions(reader, LABELS_STRICT);
}
