#include "shared/package/unused_files.h"

#include "shared/package/programs.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *file;
    const char *format;
    bool is_common_name; /* A folder that is no problem at all may have it too. */
} marks[] = {
    {"task.yaml", "CMS", false},
    {"task.yaml.orig", "CMS", false},
    {"gen/GEN", "CMS", false},
    {"gen/cases.gen", "CMS", false},
    {"problem.json", "TPS", false},
    {"subtasks.json", "TPS", false},
    {"tests/mapping", "TPS", false},
    {"valuer.cfg", "ejudge", false},
    {"problem.cfg", "ejudge", false},
    {"serve.cfg", "ejudge", false},
    {"conf/serve.cfg", "ejudge", false},
    {"config.yml", "Sinol", false},
    {"spec.cpp", "tcframe", false},
    {"init.yml", "DMOJ", false},
    {"problem.conf", "UOJ", false},
    {"data.yml", "SYZOJ", true},
    {"testdata/config.yaml", "Hydro", false},
    {"config.yaml", "Hydro", true},
    {"info.toml", "Library Checker", true},
    {"Settings.cfg", "Themis", true},
};

bool unused_files_mark_other_format(const Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (!marks[i].is_common_name && reader_has(reader, marks[i].file))
            return true;
    return false;
}

bool unused_files_refuse_other_format(const Reader *reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (!reader_has(reader, marks[i].file))
            continue;
        reader_error(reader, marks[i].file,
                     "this file belongs to the %s format, which Agon does not read; write the "
                     "problem's limits, checker and subtasks in the plain form (docs/problems.md), "
                     "and remove this file",
                     marks[i].format);
        return true;
    }
    return false;
}

/* A team's copy of a grader, a solution and a tool for making tests may have any name. */
#define OTHER_FOLDERS                                                                       \
    "^(submissions|attachments|(problem_)?statements?|include|generators|static_validator|" \
    "(input|input_format|answer|output)_(validator|visualizer)s?)$"

#define NAME "(^|/)"
#define ENDING "(\\.[^/]*)?$"
#define ANY "[^/]*"

static bool has_checker(const Problem *problem)
{
    return problem->validators->len || problem->runner ||
           (problem->interactor && problem->protocol == PROTOCOL_ICPC);
}

static bool has_interactor(const Problem *problem)
{
    return problem->interactor;
}

static bool has_grader(const Problem *problem)
{
    return problem->includes->len || problem->grader || problem->runner;
}

static bool has_scorer(const Problem *problem)
{
    return problem->grader;
}

static bool has_points(const Problem *problem)
{
    return problem->is_scored;
}

typedef struct {
    const char *what;
    const char *path_pattern;
    const char *source_pattern; /* NULL, or what tells such a program whatever its name is. */
    bool is_program;
    /* Unless the problem has another such file, the verdicts would be wrong. NULL: they would not.
     */
    bool (*has_another)(const Problem *problem);
    const char *cure;
} FileRole;

#define CHECKER_CURE "name it with the key checker in problem.yaml"

/* The first row that fits counts. */
static const FileRole roles[] = {
    {"an input validator", NAME "(in|input|tests?)[-_]?(check|valid|verif)" ANY "$", NULL, true,
     NULL, "move it to input_validators/"},
    {"an interactor", NAME ANY "(interactor|interact\\b|manager|communicator)" ANY "(/|$)",
     "(registerInteraction|registerManager) *\\(", true, has_interactor,
     "name it with the key interactor in problem.yaml"},
    {"a checker",
     NAME "((check|cor|compare)/|" ANY "(checker|chk|spj|correttore|corrector|comparator|"
          "output_?validator|special_?judge)" ANY "(/|$)|(check|compare|judge)\\d*" ENDING ")",
     "(registerTestlibCmd|registerChecker) *\\(", true, has_checker, CHECKER_CURE},
    {"a grader", NAME "(" ANY "grader" ANY "(/|$)|stub" ENDING ")", NULL, true, has_grader,
     "move it to a folder such as include/cpp/, whose files are compiled with each submission"},
    {"a scorer", NAME ANY "(scorer|valuer)" ANY "(/|$)", "(registerScorer) *\\(", true, has_scorer,
     "write its rules as subtasks in problem.yaml"},
    {"a validator", NAME ANY "(validat|valida\\b|verifier)" ANY "(/|$)|" NAME "val" ENDING, NULL,
     true, NULL, "move it to input_validators/ if it checks inputs, or else " CHECKER_CURE},
    {"a checker", NAME "(" ANY "[-_])?(check|judge|evaluator)([-_]" ANY ")?" ENDING, NULL, true,
     NULL, CHECKER_CURE},
    {"a list of subtasks or scores",
     NAME "(subtasks?|scores?|scoring|points|groups|valuer)(\\.(txt|ya?ml|json|cfg|conf|csv|ini|"
          "toml))?$",
     NULL, false, has_points, "write them as points or subtasks in problem.yaml"},
    {"the problem's settings", "^(problem\\.(xml|toml)|config\\.(json|ini))$", NULL, false, NULL,
     "write them in problem.yaml"},
};

typedef struct {
    const Reader *reader;
    GHashTable *used; /* The real paths of files and folders. */
    GRegex *patterns[G_N_ELEMENTS(roles)];
    GRegex *test_pattern;
    bool has_testlib_user;
    char *testlib; /* A copy that the problem does not use, or NULL. */
} UnusedSearch;

static bool matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static char *real_path(const Reader *reader, const char *name)
{
    g_autofree char *path = g_build_filename(reader->path, name, NULL);
    return realpath(path, NULL);
}

static void add_used_file(GHashTable *used, const Asset *file)
{
    if (file && file->path)
        g_hash_table_add(used, g_strdup(file->path));
}

static GHashTable *find_used(const Reader *reader)
{
    const Problem *problem = reader->problem;
    GHashTable *used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) files = problem_assets(problem);
    for (guint i = 0; i < files->len; i++)
        add_used_file(used, files->pdata[i]);
    /* A program's files may be altered copies, but its name is still where it came from. */
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    for (guint i = 0; i < programs->len; i++) {
        char *path = real_path(reader, ((const Program *)programs->pdata[i])->name);
        if (path)
            g_hash_table_add(used, path);
    }
    return used;
}

static bool is_used(const UnusedSearch *search, const char *name)
{
    g_autofree char *path = real_path(search->reader, name);
    for (char *slash; path && (slash = strrchr(path, '/')); *slash = '\0')
        if (g_hash_table_contains(search->used, path))
            return true;
    return false;
}

static bool source_has(const UnusedSearch *search, const char *name, const char *pattern)
{
    Asset *file = reader_asset(search->reader, name, name);
    g_autofree char *found = file ? programs_search_file(file, pattern) : NULL;
    g_clear_pointer(&file, asset_free);
    return found != NULL;
}

static const FileRole *find_role(const UnusedSearch *search, const char *name)
{
    bool is_source = programs_is_source(search->reader, name);
    bool may_run = is_source || matches("(^|/)[^./]+$|\\.(exe|jar|sh|rb|php|cs|d|hs)$", name);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (roles[i].is_program && !may_run)
            continue;
        if (g_regex_match(search->patterns[i], name, 0, NULL) ||
            (is_source && roles[i].source_pattern &&
             source_has(search, name, roles[i].source_pattern)))
            return &roles[i];
    }
    return NULL;
}

static void report_file(UnusedSearch *search, const Reader *loud, const char *name)
{
    if (strcmp(name_base(name), "testlib.h") == 0 && !search->testlib)
        search->testlib = g_strdup(name);
    if (programs_is_source(search->reader, name) && source_has(search, name, "(testlib)"))
        search->has_testlib_user = true;
    const FileRole *role = find_role(search, name);
    if (!role)
        return;
    bool changes_verdicts = role->has_another && !role->has_another(loud->problem);
    /* Such as what a compiler made of the checker that is used. */
    if (!changes_verdicts && role->is_program && programs_is_litter(loud, name))
        return;
    reader_report(loud, changes_verdicts ? SEVERITY_ERROR : SEVERITY_WARNING, name,
                  "this looks like %s, but is not used; %s, or remove it", role->what, role->cure);
}

/* Juries keep the tests that they wrote by hand in a folder of their own, and copy them. */
static void report_tests(const Reader *reader, const char *entry, const char *example)
{
    bool is_meant_for_judging = reader_has_folder(reader, entry) &&
                                matches("^(?!.*(old|sample|example|invalid|unused|manual|hand|tool|"
                                        "gen))(.*(test|secret|hidden|subtask|group)|"
                                        "(data|cases|in)$)",
                                        entry);
    reader_report(reader, is_meant_for_judging ? SEVERITY_ERROR : SEVERITY_WARNING, example,
                  "this looks like a test, but is not used; move %s among the other tests, or "
                  "remove it",
                  entry);
}

/* The entry is a file or a folder directly in the package. */
static void search_entry(UnusedSearch *search, Reader *quiet, const Reader *loud, const char *entry)
{
    g_auto(GStrv) names = reader_has_folder(quiet, entry)
                              ? reader_walk(quiet, entry)
                              : g_strdupv((char *[]){(char *)entry, NULL});
    const char *unused_test = NULL;
    bool has_used_test = false;
    for (size_t i = 0; names[i]; i++) {
        bool is_test = g_regex_match(search->test_pattern, names[i], 0, NULL);
        if (is_used(search, names[i]))
            has_used_test |= is_test;
        else if (!is_test)
            report_file(search, loud, names[i]);
        else if (!unused_test)
            unused_test = names[i];
    }
    /* In a folder that tests come from, the format's reader has said what it leaves out. */
    if (unused_test && !has_used_test && loud->problem->tests->len)
        report_tests(loud, entry, unused_test);
}

void unused_files_report(const Reader *reader, const char *own_folders)
{
    /* A bad link in a folder that nothing reads is no mistake. */
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *reader;
    quiet.findings = unheard;
    g_autoptr(GHashTable) used = find_used(reader);
    GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS;
    g_autoptr(GRegex) test_pattern = g_regex_new(
        "(?<!Makefile)\\.(in|inp)(\\.txt)?$|(^|/)(\\d+(\\.dat)?|input[-_.]?\\d*\\.txt)$|"
        "(^|/)input/",
        flags, 0, NULL);
    UnusedSearch search = {.reader = &quiet, .used = used, .test_pattern = test_pattern};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        search.patterns[i] = g_regex_new(roles[i].path_pattern, flags, 0, NULL);
    g_auto(GStrv) entries = reader_list(&quiet, "");
    for (size_t i = 0; entries[i]; i++)
        if (!matches(OTHER_FOLDERS, entries[i]) &&
            !(own_folders && matches(own_folders, entries[i])))
            search_entry(&search, &quiet, reader, entries[i]);
    if (search.testlib && !search.has_testlib_user && !has_checker(reader->problem))
        reader_warn(reader, search.testlib,
                    "no program includes this; add the checker that it is for, or remove it");
    g_free(search.testlib);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        g_regex_unref(search.patterns[i]);
}
