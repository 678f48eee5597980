#include "shared/package/polygon/polygon.h"

#include "shared/package/labels.h"
#include "shared/problem/language.h"

#include <string.h>

/* Patterns for Polygon's compilers, where a file's ending does not tell the language. */
static const char *const dialects[][2] = {
    {"^cpp.*\\+\\+2\\d", "cpp20"},
    {"^python\\.(pypy)?2", "python2"},
    {"^python\\.pypy3", "pypy3"},
};

/* Patterns for the compilers that a resource is for, each with a source of their kind. */
static const char *const families[][2] = {
    {"\\bcpp", "a.cpp"},   {"\\bc\\.", "a.c"},  {"\\bjava", "a.java"},
    {"\\bpython", "a.py"}, {"\\bpas", "a.pas"}, {"\\bkotlin", "a.kt"},
    {"\\brust", "a.rs"},   {"\\bgo", "a.go"},   {"\\bjs", "a.js"},
};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

/* Polygon compiles Pascal in Delphi's mode, where classes exist and integers have 32 bits. */
static void set_delphi_mode(const Reader *reader, const char *name, Asset **source)
{
    g_autoptr(GBytes) bytes = reader_bytes(reader, name, MOST_SOURCE_BYTES);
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

static bool joins_solutions(const Value *resource)
{
    g_autoptr(GPtrArray) users = xml_find_all(resource, "assets/asset/name");
    for (guint i = 0; i < users->len; i++)
        if (strcmp(((const Value *)users->pdata[i])->text, "solution") == 0)
            return true;
    return false;
}

/* Among several sources, the one called main starts the program. */
static void add_module(const Polygon *polygon, Program *program, const char *path)
{
    Asset *source = program->files->pdata[0];
    if (strcmp(source->name, name_base(path)) == 0)
        return;
    char *name = g_strconcat("main", strrchr(source->name, '.'), NULL);
    g_free(source->name);
    source->name = name;
    programs_add_files(polygon->reader, path, program);
    adapt_source(polygon->reader, path, program);
}

/* A program of the jury's, with the resources that it may include, such as testlib.h. */
static Program *read_tool(const Polygon *polygon, const Value *owner)
{
    Program *program = read_source(polygon, owner);
    const Language *language = language_find(polygon->reader->languages, program->language);
    g_autoptr(GPtrArray) resources = xml_find_all(polygon->root, "files/resources/file");
    for (guint i = 0; language && program->files->len && i < resources->len; i++) {
        const char *path = xml_text(resources->pdata[i], "path");
        if (matches("\\.(h|hpp)$", path) && matches("\\.(c|cc|cpp|cxx)$", program->name))
            programs_add_files(polygon->reader, path, program);
        else if (matches("\\.(py|pas)$", path) && language_owns_file(language, path) &&
                 !joins_solutions(resources->pdata[i]))
            add_module(polygon, program, path);
    }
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

static bool is_for(const Value *resource, const Language *language)
{
    const char *types = xml_text(resource, "for-types");
    const char *path = xml_text(resource, "path");
    if (!*types)
        return language_owns_file(language, matches("\\.(h|hpp)$", path) ? "a.cpp" : path);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (matches(families[i][0], types) && language_owns_file(language, families[i][1]))
            return true;
    return false;
}

static void read_includes(const Polygon *polygon, const Language *language)
{
    g_autoptr(GPtrArray) resources = xml_find_all(polygon->root, "files/resources/file");
    g_autoptr(Program) include = program_new("files");
    include->language = g_strdup(language->id);
    for (guint i = 0; i < resources->len; i++)
        if (joins_solutions(resources->pdata[i]) && is_for(resources->pdata[i], language))
            programs_add_files(polygon->reader, xml_text(resources->pdata[i], "path"), include);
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
        if (strcmp(tag, "main") == 0)
            polygon->main_solution = program;
    }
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
    if (interactor) {
        problem->kind = KIND_INTERACTIVE;
        problem->interactor = read_needed_tool(polygon, interactor);
    }
    for (guint i = 0; i < polygon->reader->languages->len; i++)
        read_includes(polygon, polygon->reader->languages->pdata[i]);
    /* Python graders import the submission under this name. Java's files are named by class. */
    if (problem_include(problem, "python3") && !problem_include(problem, "java"))
        problem->source_stem = g_strdup("solution");
    read_solutions(polygon);
}

void polygon_read_validators(const Polygon *polygon)
{
    g_autoptr(GPtrArray) elements = xml_find_all(polygon->root, "assets/validators/validator");
    for (guint i = 0; i < elements->len; i++) {
        InputValidator *validator = vetting_add_validator(
            polygon->reader->vetting, read_tool(polygon, elements->pdata[i]), 0);
        for (guint j = 0; j < polygon->test_elements->len; j++) {
            const char *group = xml_text(polygon->test_elements->pdata[j], "group");
            const char *words[] = {"--testset", "tests", *group ? "--group" : NULL, group, NULL};
            g_ptr_array_add(validator->arguments, g_strdupv((char **)words));
        }
    }
}
