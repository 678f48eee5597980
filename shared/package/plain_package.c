/* A plain folder: pairs of files in tests/ or in the folder itself, in the usual spellings. */
#include "shared/package/formats.h"

#include "shared/base/text.h"
#include "shared/package/checkers.h"
#include "shared/package/constants.h"
#include "shared/package/examples.h"
#include "shared/package/name_ranges.h"
#include "shared/package/problem_yaml.h"
#include "shared/package/programs.h"
#include "shared/package/subtasks.h"
#include "shared/package/test_files.h"
#include "shared/package/unused_files.h"

#include <string.h>

/* ---- The keys of a runner problem. */

#define DEFAULT_PROCESSES 64

typedef struct {
    char *name;
    char *fallback;
} FileEntry;

static const Key file_keys[] = {
    {"name", KEY_LINE(FileEntry, name), .is_required = true},
    {"default", KEY_LINE(FileEntry, fallback), .also = "fallback"},
    {0},
};

/* The tester's own build script takes the two names. */
static bool check_name(const Value *value, const char *name)
{
    bool is_fine = g_regex_match_simple("^(?!(build|run)$)\\w[-+.\\w]*$", name, G_REGEX_RAW, 0);
    if (!is_fine)
        value_error(value, "%s cannot be \"%s\"; use a plain name other than build and run",
                    value->key, name);
    return is_fine;
}

static void read_file_entry(const Reader *reader, const Value *value, GStrvBuilder *required)
{
    FileEntry entry = {.name = value->kind == VALUE_TEXT ? g_strdup(value->text) : NULL};
    if (!entry.name)
        keys_read(value, file_keys, &entry);
    g_autofree char *name = entry.name;
    g_autofree char *fallback = entry.fallback;
    if (!name || !check_name(value, name))
        return;
    Asset *file = fallback ? reader_asset(reader, fallback, name) : NULL;
    if (file)
        g_ptr_array_add(reader->problem->runner->default_files, file);
    else
        g_strv_builder_add(required, name);
}

static void read_files(const Reader *reader, const Value *list)
{
    g_autoptr(GStrvBuilder) required = g_strv_builder_new();
    if (list->kind == VALUE_TEXT)
        read_file_entry(reader, list, required);
    else if (value_expect(list, VALUE_LIST))
        for (guint i = 0; i < value_count(list); i++)
            read_file_entry(reader, value_at(list, i), required);
    Runner *runner = reader->problem->runner;
    g_strfreev(runner->required_files);
    runner->required_files = g_strv_builder_end(required);
}

static void add_case_data(Reader *reader, Program *runner)
{
    g_auto(GStrv) names = reader_walk(reader, CASES_FOLDER);
    for (size_t i = 0; names[i]; i++) {
        Asset *file = reader_asset(reader, names[i], names[i]);
        if (file)
            g_ptr_array_add(runner->files, file);
    }
}

static void read_cases(const Reader *reader, const Value *value)
{
    g_auto(GStrv) patterns = NULL;
    problem_yaml_read_patterns(value, NULL, &patterns);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; patterns && patterns[i]; i++)
        if (!name_ranges_expand(value, patterns[i], names))
            return;
    if (names->len == 0)
        value_error(value, "there are no cases; name some");
    g_autoptr(Asset) nothing = reader_made_asset(reader, "nothing", "");
    for (guint i = 0; nothing && i < names->len; i++)
        g_ptr_array_add(reader->problem->tests,
                        test_new(names->pdata[i], nothing->path, nothing->path));
    problem_score_by_tests(reader->problem, POINTS(names->len));
}

static void set_limits(Problem *problem, int64_t failed_case_ms)
{
    problem->runner->failed_case_ms = failed_case_ms;
    if (!problem->limits.time_ms)
        problem->limits.time_ms = failed_case_ms;
    if (!problem->limits.processes)
        problem->limits.processes = DEFAULT_PROCESSES;
}

/* Gives the problem its runner, and a test for each case. */
static void runner_cases_read(Reader *reader, const ProblemYaml *yaml)
{
    const RunnerKeys *keys = &yaml->runner;
    if (!keys->files || !keys->cases || !keys->failed_case_ms) {
        value_error(keys->program,
                    "a runner problem also needs files, cases and failed_case_seconds; add them");
        return;
    }
    Runner *runner = reader->problem->runner = runner_new();
    runner->program = checkers_read_program(reader, keys->program->text);
    add_case_data(reader, runner->program);
    runner->target = g_strdup(keys->target ? keys->target->text : reader->problem->id);
    if (keys->target)
        check_name(keys->target, runner->target);
    read_files(reader, keys->files);
    read_cases(reader, keys->cases);
    set_limits(reader->problem, keys->failed_case_ms);
}

/* ---- The package. */

typedef enum { SIDE_INPUT, SIDE_ANSWER } TestSide;

#define FOLDER "^(.*/|)"
#define INPUT "(?:in|input|inputs)"
#define ANSWER "(?:out|output|outputs|ans|answer|answers)"
#define NUMBER "[-_.]?(\\d[^/.]*)"
#define INPUT_ENDING "\\.(?:in|inp|dat)"
#define ANSWER_ENDING "\\.(?:ans|out|a|ok|sol)"
#define OR_TXT "(?:\\.txt)?$" /* Windows adds it unseen. */

/* A pattern's two groups, joined, are the test's name. The partner is the file to ask for when this
 * one is alone. The first row that fits counts. */
static const struct {
    const char *pattern;
    TestSide side;
    const char *partner;
} spellings[] = {
    /* input/7.txt, output/7.txt */
    {FOLDER INPUT "/(?:" INPUT "[-_.]?(?=\\d))?(.+?)(?:" INPUT_ENDING ")?" OR_TXT, SIDE_INPUT,
     "\\1output/\\2"},
    {FOLDER ANSWER "/(?:" ANSWER "[-_.]?(?=\\d))?(.+?)(?:" ANSWER_ENDING ")?" OR_TXT, SIDE_ANSWER,
     "\\1input/\\2"},
    /* input7.txt, output7.txt */
    {FOLDER INPUT NUMBER "(?:" INPUT_ENDING ")?" OR_TXT, SIDE_INPUT, "\\1output\\2.txt"},
    {FOLDER ANSWER NUMBER "(?:" ANSWER_ENDING ")?" OR_TXT, SIDE_ANSWER, "\\1input\\2.txt"},
    {FOLDER INPUT NUMBER ANSWER_ENDING OR_TXT, SIDE_ANSWER, "\\1input\\2.in"},
    /* 7.in, 7.ans */
    {FOLDER "(.+)" INPUT_ENDING OR_TXT, SIDE_INPUT, "\\1\\2.ans"},
    {FOLDER "(.+)" ANSWER_ENDING OR_TXT, SIDE_ANSWER, "\\1\\2.in"},
    /* 7_in.txt, 7/output.txt */
    {FOLDER "(.+)[-_/]" INPUT "\\.txt$", SIDE_INPUT, "\\1\\2.ans"},
    {FOLDER "(.+)[-_/]" ANSWER "\\.txt$", SIDE_ANSWER, "\\1\\2.in"},
    /* 07, with 07.a */
    {FOLDER "(\\d+)$", SIDE_INPUT, "\\1\\2.a"},
};

static const char *const test_folders[] = {"tests", "test", "testcases", "data"};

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
    const char *folder;  /* What names leave out: empty, or a folder with its slash. */
} TestSearch;

static void pair_free(void *data)
{
    Pair *pair = data;
    g_free(pair->name);
    g_free(pair->files[SIDE_INPUT]);
    g_free(pair->files[SIDE_ANSWER]);
    g_free(pair->partner);
    g_free(pair);
}

static Pair *pair_for(TestSearch *search, const GMatchInfo *match, const char *partner)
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

static bool sort_file(TestSearch *search, const char *file)
{
    if (g_str_has_suffix(file, ".interaction")) {
        if (search->reader->problem)
            examples_add_dialogue(search->reader, file);
        return true;
    }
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

static void search_folder(TestSearch *search, const char *folder)
{
    g_auto(GStrv) files = reader_walk(search->reader, folder);
    for (size_t i = 0; files[i]; i++)
        if (!sort_file(search, files[i]))
            reader_warn(search->reader, files[i],
                        "this is not used; to make it a test, call it NAME.in or NAME.ans");
}

static bool is_called(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static void search_package(TestSearch *search, char *const *names)
{
    const Reader *reader = search->reader;
    g_autofree char *test_folder = find_test_folder(reader, names);
    search->folder = test_folder;
    if (*test_folder)
        search_folder(search, test_folder);
    search->folder = "";
    for (size_t i = 0; names[i]; i++) {
        bool is_folder = reader_has_folder(reader, names[i]);
        bool is_from_compiler = strcmp(names[i], "a.out") == 0 && !reader_has(reader, "a.in");
        if (is_folder && is_called(names[i], "^(samples?|" INPUT "|" ANSWER ")$"))
            search_folder(search, names[i]);
        else if (!is_folder && !*test_folder && !is_from_compiler)
            sort_file(search, names[i]);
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
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    TestSearch search = {.reader = reader, .by_name = by_name};
    search.pairs = g_ptr_array_new_with_free_func(pair_free);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        search.patterns[i] =
            g_regex_new(spellings[i].pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    search_package(&search, names);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_regex_unref(search.patterns[i]);
    g_ptr_array_sort(search.pairs, compare_pairs);
    return search.pairs;
}

bool plain_package_is_at(Reader *reader)
{
    if (reader_has(reader, "problem.yaml") || reader_has(reader, "statement.md") ||
        unused_files_mark_other_format(reader))
        return true;
    g_autoptr(GPtrArray) pairs = find_pairs(reader);
    for (guint i = 0; i < pairs->len; i++)
        if (((const Pair *)pairs->pdata[i])->files[SIDE_INPUT])
            return true;
    return false;
}

static void read_tests(Reader *reader, GStrv arguments)
{
    unsigned earlier_errors = reader->findings->error_count;
    g_autoptr(GPtrArray) pairs = find_pairs(reader);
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
    if (reader->problem->tests->len == 0 && reader->findings->error_count == earlier_errors)
        reader_error(reader, "",
                     "there are no tests; add tests/NAME.in and tests/NAME.ans for each");
}

static void read_package(Reader *reader)
{
    g_autoptr(ProblemYaml) yaml = problem_yaml_read(reader);
    yaml->is_legacy = false;
    yaml->is_plain = true;
    g_auto(GStrv) arguments = problem_yaml_apply(yaml, reader);
    if (reader->problem->kind == KIND_RUNNER) {
        runner_cases_read(reader, yaml);
    } else {
        read_tests(reader, arguments);
        subtasks_read(reader, yaml);
    }
    programs_read_solutions(reader, LABELS_STRICT);
    unused_files_report(reader, NULL);
    g_autoptr(Constants) constants = constants_read(reader);
    constants_fill_problem(constants, reader);
}

void plain_package_read(Reader *reader)
{
    /* Other findings would only bury the name of the format. The tests are still read, since a
     * contest that has started goes on with them. */
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *reader;
    quiet.findings = unheard;
    read_package(unused_files_refuse_other_format(reader) ? &quiet : reader);
}
