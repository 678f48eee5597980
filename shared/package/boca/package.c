/* Packages of the BOCA contest system. They have a script for each language in limits/, compare/,
 * compile/ and run/, named by the language's ending. */
#include "shared/package/formats.h"

#include "shared/base/keys.h"
#include "shared/package/boca/scripts.h"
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

typedef struct {
    char *name;
    char *statement_file;
} Info;

static const Key info_keys[] = {
    {"fullname", KEY_LINE(Info, name)},
    {"descfile", KEY_LINE(Info, statement_file)},
    {"basename", KEY_IGNORED}, /* What BOCA's scripts call a submission's class or executable. */
    {0},
};

static void read_description(Reader *reader)
{
    g_autoptr(Document) document = reader_assignments(reader, INFO_FILE);
    Info info = {0};
    if (document)
        keys_read(document->root, info_keys, &info);
    if (info.name) {
        g_free(reader->problem->name);
        reader->problem->name = info.name;
    }
    g_autofree char *file = info.statement_file;
    g_autofree char *path = file ? g_strconcat("description/", name_base(file), NULL) : NULL;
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

/* C++ may have both limits/cc and limits/cpp. */
static void report_second_limits(const Reader *reader, char *const *scripts)
{
    for (size_t i = 0; scripts[i]; i++) {
        g_autofree char *source = g_strconcat("a.", name_base(scripts[i]), NULL);
        const char *used =
            script_for(scripts, language_guess(reader->languages, (const char *[]){source, NULL}));
        if (used && !are_alike(reader, used, scripts[i]))
            reader_warn(reader, scripts[i],
                        "this differs from %s, which is used for the same language; remove one of "
                        "the two",
                        used);
    }
}

static void read_limits(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "limits");
    const char *common = main_script(reader, scripts);
    if (!common)
        return;
    report_second_limits(reader, scripts);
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
        if (g_str_has_suffix(inputs[i], ".link")) {
            reader_error(reader, inputs[i],
                         "this only names a test on a BOCA server; put the test in its place");
            continue;
        }
        TestFiles files = {name_base(inputs[i]), inputs[i], answer, .arguments = (char *[]){NULL}};
        test_files_add(reader, &files);
    }
    if (!inputs[0])
        reader_error(reader, "input",
                     "there are no tests; add input/NAME and output/NAME for each");
}

static void report_lone_answers(Reader *reader)
{
    g_auto(GStrv) answers = reader_list(reader, "output");
    for (size_t i = 0; answers[i]; i++) {
        g_autofree char *input = g_strconcat("input/", name_base(answers[i]), NULL);
        if (!reader_has(reader, input))
            reader_warn(reader, answers[i], "this is not used; add %s, or remove it", input);
    }
}

static void check_scripts(Reader *reader, const char *folder)
{
    g_auto(GStrv) scripts = reader_list(reader, folder);
    for (size_t i = 0; scripts[i]; i++) {
        g_autoptr(GBytes) script = reader_bytes(reader, scripts[i], LARGEST_SCRIPT_BYTES);
        if (script)
            boca_script_check(reader, scripts[i], g_bytes_get_data(script, NULL));
    }
}

/* The scripts in tests/ only try a BOCA server's compilers. */
static void report_other_files(Reader *reader)
{
    static const char *const known[] = {"description", "input", "output", "limits",      "compare",
                                        "compile",     "run",   "tests",  "submissions", NULL};
    g_auto(GStrv) names = reader_list(reader, "");
    for (size_t i = 0; names[i]; i++)
        if (!g_strv_contains(known, names[i]))
            reader_warn(reader, names[i],
                        "this is no part of a BOCA package, so it is not used and no script can "
                        "reach it; remove it");
}

void boca_package_read(Reader *reader)
{
    read_description(reader);
    read_limits(reader);
    read_checker(reader);
    read_tests(reader);
    report_lone_answers(reader);
    check_scripts(reader, "compile");
    check_scripts(reader, "run");
    report_other_files(reader);
    if (reader_has(reader, "compile") || reader_has(reader, "run"))
        reader_warn(reader, "",
                    "its compile and run scripts are not used; languages.yaml says how programs "
                    "are built and run");
    programs_read_solutions(reader, LABELS_STRICT);
}
