/* Packages of the BOCA contest system. They have a script for each language in limits/, compare/,
 * compile/ and run/, named by the language's ending. */
#include "shared/package/formats.h"

#include "shared/package/programs.h"
#include "shared/package/statement.h"
#include "shared/package/test_files.h"
#include "shared/problem/language.h"

#include <string.h>

#define INFO_FILE "description/problem.info"
#define LARGEST_SCRIPT_BYTES (64 * MIB)

bool boca_package_is_at(Reader *reader)
{
    return reader_has(reader, INFO_FILE);
}

static void read_description(Reader *reader)
{
    g_autoptr(Document) info = reader_assignments(reader, INFO_FILE);
    const Value *name = info ? value_find(info->root, "fullname") : NULL;
    const Value *file = info ? value_find(info->root, "descfile") : NULL;
    if (name) {
        g_free(reader->problem->name);
        reader->problem->name = g_strdup(name->text);
    }
    g_autofree char *path = file ? g_strconcat("description/", name_base(file->text), NULL) : NULL;
    bool is_there = path && reader_has(reader, path);
    g_free(statement_read_files(reader, &(StatementFile){path, "", NULL}, is_there));
}

static bool are_alike(const Reader *reader, const char *first, const char *second)
{
    g_autoptr(GBytes) a = reader_bytes(reader, first, LARGEST_SCRIPT_BYTES);
    g_autoptr(GBytes) b = reader_bytes(reader, second, LARGEST_SCRIPT_BYTES);
    return !a || !b || g_bytes_equal(a, b);
}

/* The first script that is named by an ending of the language's, or NULL. */
static const char *script_for(char *const *scripts, const Language *language)
{
    for (; language && *scripts; scripts++) {
        g_autofree char *source = g_strconcat("a.", name_base(*scripts), NULL);
        if (language_owns_file(language, source))
            return *scripts;
    }
    return NULL;
}

/* It stands for the languages that have none of their own. */
static const char *main_script(const Reader *reader, char *const *scripts)
{
    const char *script = script_for(scripts, language_find(reader->languages, "cpp"));
    return script ? script : scripts[0];
}

static Program *read_script(const Reader *reader, const char *name)
{
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    Program *script = program_new(shown);
    script->language = g_strdup("scripts");
    Asset *file = reader_asset(reader, name, "run");
    if (file)
        g_ptr_array_add(script->files, file);
    return script;
}

static void add_limits_step(const Reader *reader, const char *script, const char *language)
{
    Pending *pending = reader->problem->pending;
    pending_add(pending, PENDING_LIMITS, pending_keep(pending, read_script(reader, script)))
        ->language = g_strdup(language);
}

static void read_limits(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "limits");
    const char *common = main_script(reader, scripts);
    if (!common)
        return;
    for (guint i = 0; i < reader->languages->len; i++) {
        const Language *language = reader->languages->pdata[i];
        const char *own = script_for(scripts, language);
        if (own && !are_alike(reader, own, common))
            add_limits_step(reader, own, language->id);
    }
    add_limits_step(reader, common, NULL);
    reader->problem->limits.memory_kib = 0;
    reader->problem->limits.output_bytes = 0;
}

static void read_checker(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "compare");
    const char *common = main_script(reader, scripts);
    if (!common) {
        reader_error(reader, "compare", "there is no compare script; copy BOCA's own here");
        return;
    }
    for (size_t i = 0; scripts[i]; i++)
        if (!are_alike(reader, scripts[i], common))
            reader_error(reader, scripts[i],
                         "Agon does not support a compare script for each language; make this one "
                         "the same as %s",
                         common);
    reader->problem->protocol = PROTOCOL_BOCA;
    g_ptr_array_add(reader->problem->validators, read_script(reader, common));
}

static void read_tests(Reader *reader)
{
    g_auto(GStrv) inputs = reader_list(reader, "input");
    for (size_t i = 0; inputs[i]; i++) {
        g_autofree char *answer = g_strconcat("output/", name_base(inputs[i]), NULL);
        TestFiles files = {name_base(inputs[i]), inputs[i], answer, .arguments = (char *[]){NULL}};
        if (!test_files_add(reader, &files))
            continue;
        test_files_mend_line_ends(reader, false);
        test_files_mend_line_ends(reader, true);
    }
    if (!inputs[0])
        reader_error(reader, "input",
                     "there are no tests; add input/NAME and output/NAME for each");
}

/* Such packages drive the dialogue from their run scripts. */
static void refuse_interactor(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "run");
    for (size_t i = 0; scripts[i]; i++) {
        g_autoptr(GBytes) script = reader_bytes(reader, scripts[i], LARGEST_SCRIPT_BYTES);
        if (script && g_regex_match_simple("^[^#]*interactor", g_bytes_get_data(script, NULL),
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0)) {
            reader_error(reader, scripts[i],
                         "Agon does not support an interactor in a BOCA run script; use the "
                         "problem's ICPC or Polygon package");
            return;
        }
    }
}

void boca_package_read(Reader *reader)
{
    read_description(reader);
    read_limits(reader);
    read_checker(reader);
    read_tests(reader);
    refuse_interactor(reader);
    if (reader_has(reader, "compile") || reader_has(reader, "run"))
        reader_warn(reader, "",
                    "its compile and run scripts are not used; languages.yaml says how programs "
                    "are built and run");
    programs_read_solutions(reader, LABELS_STRICT);
}
