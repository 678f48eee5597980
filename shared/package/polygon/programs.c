#include "shared/package/polygon/polygon.h"

#include "shared/package/checkers.h"
#include "shared/package/labels.h"
#include "shared/problem/language.h"

#include <string.h>

#define LARGEST_CHECKER_BYTES (8 * MIB)

/* Patterns for Polygon's compilers, where a file's ending does not tell the language. */
static const char *const dialects[][2] = {
    {"^cpp.*\\+\\+2\\d", "cpp20"},
    {"^python\\.(pypy)?2", "python2"},
    {"^python\\.pypy3", "pypy3"},
};

/* Patterns for the compilers that a resource is for, each with a source of their kind. */
static const char *const families[][2] = {
    {"\\bcpp", "a.cpp"},   {"\\bc(?![\\w+#])", "a.c"}, {"\\bjava", "a.java"},
    {"\\bpython", "a.py"}, {"\\bpas", "a.pas"},        {"\\bkotlin", "a.kt"},
    {"\\brust", "a.rs"},   {"\\bgo", "a.go"},          {"\\bjs", "a.js"},
};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

/* Polygon compiles Pascal in Delphi's mode, where classes exist and integers have 32 bits. */
static void set_delphi_mode(const Reader *reader, const char *name, Asset **source)
{
    g_autoptr(GBytes) bytes = reader_bytes(reader, name, MAX_SOURCE_BYTES);
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    if (!text || g_regex_match_simple("\\{\\$mode\\s", text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return;
    text += g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0;
    g_autofree char *changed = g_strconcat("{$mode delphi}", text, NULL);
    test_set_file(source, reader_made_asset(reader, (*source)->name, changed));
}

/* For the file that was last added to the program, from this name. */
static void adapt_source(const Reader *reader, const char *name, const Program *program)
{
    if (program->files->len && matches("(?i)\\.(pas|dpr|pp)$", name))
        set_delphi_mode(reader, name, (Asset **)&program->files->pdata[program->files->len - 1]);
}

static Program *read_source(const Polygon *polygon, const Value *owner)
{
    const char *path = xml_text(owner, "source/path");
    if (!*path) {
        value_error(owner, "this %s has no source; export the package again", owner->key);
        return program_new(owner->key);
    }
    Program *program = programs_read(polygon->reader, path);
    adapt_source(polygon->reader, path, program);
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        if (!matches(dialects[i][0], xml_text(owner, "source/type")))
            continue;
        const Language *language = language_find(polygon->reader->languages, dialects[i][1]);
        g_free(program->language);
        program->language = language ? g_strdup(language->id) : NULL;
    }
    return program;
}

static bool has_user(const Value *resource, const char *user)
{
    return xml_find_text(resource, "assets/asset/name", user) != NULL;
}

/* Where it lies among a program's files. */
static const char *resource_name(const Value *resource)
{
    const char *location = xml_text(resource, "location");
    return *location ? location : name_base(xml_text(resource, "path"));
}

static void add_resource(const Polygon *polygon, const Value *resource, Program *program)
{
    const char *name = resource_name(resource);
    if (!asset_name_is_safe(name)) {
        value_error(resource, "\"%s\" cannot be the name of a resource; rename it", name);
        return;
    }
    Asset *file = asset_list_find(program->files, name)
                      ? NULL
                      : reader_asset(polygon->reader, xml_text(resource, "path"), name);
    if (file)
        g_ptr_array_add(program->files, file);
}

/* Among several sources, the one called main starts the program. */
static void add_module(const Polygon *polygon, const Value *resource, Program *program)
{
    Asset *source = program->files->pdata[0];
    if (strcmp(source->name, resource_name(resource)) == 0)
        return;
    char *name = g_strconcat("main", strrchr(source->name, '.'), NULL);
    g_free(source->name);
    source->name = name;
    add_resource(polygon, resource, program);
    adapt_source(polygon->reader, xml_text(resource, "path"), program);
}

/* Whether the program includes the source or its header, or names its class. */
static bool is_mentioned(const Program *program, const Language *language, const char *name)
{
    g_autofree char *stem = g_regex_escape_string(name, (int)strcspn(name, "."));
    g_autofree char *pattern = g_strconcat(
        language->syntax == SYNTAX_C ? "#\\s*include\\s*\"(" : "\\b(", stem, ")\\b", NULL);
    g_autofree char *mention = programs_search(program, pattern);
    return mention != NULL;
}

/* A resource that names no programs is for all of the jury's. It may be another program's source,
 * though, which would not compile together with this one. */
static void offer_resource(const Polygon *polygon, const Value *resource, const char *user,
                           Program *program)
{
    const Language *language = language_find(polygon->reader->languages, program->language);
    const char *name = resource_name(resource);
    bool is_named = has_user(resource, user);
    bool is_for_all = !xml_find(resource, "assets/asset") && !matches("\\.(tex|sty|ftl)$", name);
    if (matches("\\.(h|hpp)$", name)) {
        if (language->syntax == SYNTAX_C)
            add_resource(polygon, resource, program);
    } else if (!is_named && !is_for_all) {
        return;
    } else if (!language_owns_file(language, name)) {
        if (is_named || !programs_is_source(polygon->reader, name))
            add_resource(polygon, resource, program);
    } else if (is_named || matches("\\.(py|pas)$", name) || is_mentioned(program, language, name)) {
        if (language->syntax == SYNTAX_C || language->entry != ENTRY_FILE)
            add_resource(polygon, resource, program);
        else
            add_module(polygon, resource, program);
    }
}

/* A program of the jury's, with the resources that it may need, such as testlib.h. */
static Program *read_tool(const Polygon *polygon, const Value *owner)
{
    Program *program = read_source(polygon, owner);
    g_autoptr(GPtrArray) resources = xml_find_all(polygon->root, "files/resources/file");
    for (guint i = 0; program->language && program->files->len && i < resources->len; i++)
        offer_resource(polygon, resources->pdata[i], owner->key, program);
    return program;
}

static Program *read_needed_tool(const Polygon *polygon, const Value *owner)
{
    Program *program = read_tool(polygon, owner);
    if (!program->language && program->files->len)
        value_error(owner,
                    "%s is for the compiler \"%s\", which is unknown; add its language to "
                    "languages.yaml",
                    program->name, xml_text(owner, "source/type"));
    return program;
}

const Program *polygon_generator(Polygon *polygon, const Value *test, const char *name)
{
    Program *generator = g_hash_table_lookup(polygon->generators, name);
    g_autoptr(GPtrArray) executables =
        xml_find_all(generator ? NULL : polygon->root, "files/executables/executable");
    g_autofree char *start = g_strconcat(name, ".", NULL);
    for (guint i = 0; !generator && i < executables->len; i++) {
        const char *file = name_base(xml_text(executables->pdata[i], "source/path"));
        if (strcmp(file, name) == 0 ||
            (g_str_has_prefix(file, start) && !strchr(file + strlen(start), '.')))
            generator = pending_keep(polygon->reader->problem->pending,
                                     read_needed_tool(polygon, executables->pdata[i]));
    }
    if (generator)
        g_hash_table_insert(polygon->generators, g_strdup(name), generator);
    else
        value_error(test, "the generator %s is not in the package; export a full package", name);
    return generator;
}

static bool is_for(const Reader *reader, const Value *resource, const Language *language)
{
    const char *types =
        xml_text(resource, xml_find(resource, "for-type") ? "for-type" : "for-types");
    const char *path = xml_text(resource, "path");
    if (!*types && matches("\\.(h|hpp)$", path))
        return language_owns_file(language, "a.cpp");
    if (!*types)
        return language_owns_file(language, path) || !programs_is_source(reader, path);
    if (matches("(^|[;, ])\\*", types))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (matches(families[i][0], types) && language_owns_file(language, families[i][1]))
            return true;
    return false;
}

/* Of several scripts, Agon starts the one called grader. Polygon's may have any name. */
static void mark_python_grader(const Value *resource, Program *include)
{
    const Asset *file = asset_list_find(include->files, resource_name(resource));
    if (!file || !matches("^(?!(grader|main|__main__)\\.).*\\.py$", file->name) ||
        asset_list_find(include->files, "grader.py"))
        return;
    g_autofree char *import = programs_search_file(file, "\\b(import|from) +solution\\b");
    if (import || xml_find_text(resource, "main", "true"))
        g_ptr_array_add(include->files, asset_copy(file, "grader.py"));
}

static void read_includes(const Polygon *polygon, const Language *language)
{
    g_autoptr(GPtrArray) resources = xml_find_all(polygon->root, "files/resources/file");
    g_autoptr(Program) include = program_new("files");
    include->language = g_strdup(language->id);
    for (guint i = 0; i < resources->len; i++)
        if (has_user(resources->pdata[i], "solution") &&
            is_for(polygon->reader, resources->pdata[i], language))
            add_resource(polygon, resources->pdata[i], include);
    for (guint i = 0; language_owns_file(language, "a.py") && i < resources->len; i++)
        mark_python_grader(resources->pdata[i], include);
    if (include->files->len)
        g_ptr_array_add(polygon->reader->problem->includes, g_steal_pointer(&include));
}

static void read_solutions(Polygon *polygon)
{
    g_autoptr(GPtrArray) solutions = xml_find_all(polygon->root, "assets/solutions/solution");
    for (guint i = 0; i < solutions->len; i++) {
        const char *tag = xml_text(solutions->pdata[i], "tag");
        Program *program = read_source(polygon, solutions->pdata[i]);
        g_ptr_array_add(polygon->reader->problem->solutions,
                        solution_new(program, label_verdicts(tag, LABELS_STRICT)));
        if (strcmp(tag, "main") != 0)
            continue;
        if (polygon->main_solution)
            value_warn((const Value *)solutions->pdata[i],
                       "%s is a main solution too, and this one computes the answers; tag one of "
                       "them accepted",
                       polygon->main_solution->name);
        polygon->main_solution = program;
    }
}

/* A jury that corrects the checker by hand is likely to change the copy at the package's top. */
static void compare_checker_copy(const Reader *reader, const Value *checker)
{
    const char *source = xml_text(checker, "source/path");
    const char *copy = xml_text(checker, "copy/path");
    if (!*source || !*copy || !reader_has(reader, source) || !reader_has(reader, copy))
        return;
    g_autoptr(GBytes) used = reader_bytes(reader, source, LARGEST_CHECKER_BYTES);
    g_autoptr(GBytes) unused = reader_bytes(reader, copy, LARGEST_CHECKER_BYTES);
    if (used && unused && !g_bytes_equal(used, unused))
        reader_warn(reader, copy,
                    "this differs from %s, which is the checker that is used; make the two agree",
                    source);
}

void polygon_read_programs(Polygon *polygon)
{
    Problem *problem = polygon->reader->problem;
    const Value *checker = xml_find(polygon->root, "assets/checker");
    const Value *interactor = xml_find(polygon->root, "assets/interactor");
    if (checker)
        g_ptr_array_add(problem->validators, read_needed_tool(polygon, checker));
    else
        value_error(polygon->root, "there is no checker; choose one in Polygon and export again");
    compare_checker_copy(polygon->reader, checker);
    checkers_refuse_cms_testlib(polygon->reader);
    if (interactor) {
        problem->kind = KIND_INTERACTIVE;
        problem->interactor = read_needed_tool(polygon, interactor);
    }
    for (guint i = 0; i < polygon->reader->languages->len; i++)
        read_includes(polygon, polygon->reader->languages->pdata[i]);
    /* Python graders import the submission under this name. A Java file is named after its class
     * later, whatever it is called here. */
    if (problem_include(problem, "python3"))
        problem->source_stem = g_strdup("solution");
    read_solutions(polygon);
}

/* An older testlib.h takes a further argument for the name of a file to write its report to. */
static bool takes_group_arguments(const Program *checker)
{
    const Asset *testlib = asset_list_find(checker->files, "testlib.h");
    if (!testlib)
        return false;
    g_autofree char *use =
        programs_search_file(checker->files->pdata[0], "(#\\s*include\\s*[\"<]testlib\\.h)");
    g_autofree char *option =
        programs_search_file(testlib, "(checker\\.setTestset|--testset.*<input-file>)");
    return use && option;
}

static GStrv group_arguments(const Value *testset, const Value *test)
{
    const char *name = xml_find(testset, "name") ? xml_text(testset, "name") : "tests";
    const char *group = xml_text(test, "group");
    const char *words[] = {"--testset", name, *group ? "--group" : NULL, group, NULL};
    return g_strdupv((char **)words);
}

void polygon_read_validators(const Polygon *polygon, const Value *testset)
{
    const GPtrArray *tests = polygon->test_elements;
    g_autoptr(GPtrArray) elements = xml_find_all(polygon->root, "assets/validators/validator");
    for (guint i = 0; i < elements->len; i++) {
        InputValidator *validator = verify_data_add_validator(
            polygon->reader->verify_data, read_tool(polygon, elements->pdata[i]), 0);
        for (guint j = 0; j < tests->len; j++)
            g_ptr_array_add(validator->arguments, group_arguments(testset, tests->pdata[j]));
    }
    const Problem *problem = polygon->reader->problem;
    if (!problem->validators->len || !takes_group_arguments(problem->validators->pdata[0]))
        return;
    for (guint i = 0; i < tests->len; i++) {
        Test *test = problem->tests->pdata[i];
        g_strfreev(test->checker_arguments);
        test->checker_arguments = group_arguments(testset, tests->pdata[i]);
    }
}
