#include "shared/package/includes.h"

#include "shared/base/keys.h"
#include "shared/base/spelling.h"
#include "shared/package/programs.h"
#include "shared/problem/language.h"

#define GRADER_PROCESSES 4

static const char *family_of(const Reader *reader, const Language *language)
{
    g_autofree char *example = g_strconcat("a.", language->extensions[0], NULL);
    const Language *first = language_guess(reader->languages, (const char *[]){example, NULL});
    return first ? first->id : language->id;
}

static bool add_include(Reader *reader, const char *folder, const char *language)
{
    g_autofree char *name = g_build_filename("include", folder, NULL);
    if (!reader_has_folder(reader, name))
        return false;
    Program *include = program_new(name);
    include->language = g_strdup(language);
    programs_add_files(reader, name, include);
    g_ptr_array_add(reader->problem->includes, include);
    return true;
}

/* The ICPC format lets a grader start processes, and has no key to say that it does. */
static void allow_processes(const Reader *reader)
{
    Problem *problem = reader->problem;
    for (guint i = 0; !problem->limits.processes && i < problem->includes->len; i++) {
        const Program *include = problem->includes->pdata[i];
        g_autofree char *call = programs_search(include, "\\b(fork|ProcessBuilder) *\\(");
        if (!call)
            continue;
        problem->limits.processes = GRADER_PROCESSES;
        reader_warn(reader, include->name,
                    "this calls %s, so submissions may start processes; to settle that, write "
                    "limits: {processes: N} in problem.yaml",
                    call);
    }
}

static bool has_entry(const Program *include)
{
    for (guint i = 0; i < include->files->len; i++)
        if (g_regex_match_simple("(^|/)(grader|main|__main__)\\.\\w+$",
                                 ((const Asset *)include->files->pdata[i])->name,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return true;
    return false;
}

/* Where a linker does not choose the start, only a file's name tells a grader from a library. */
static void name_unstarted_graders(const Reader *reader)
{
    for (guint i = 0; i < reader->problem->includes->len; i++) {
        const Program *include = reader->problem->includes->pdata[i];
        const Language *language = language_find(reader->languages, include->language);
        bool is_renamed_script =
            language && language->entry == ENTRY_FILE && reader->problem->source_stem;
        g_autofree char *start =
            programs_search(include, "\\b(static void main|fun main|__main__)\\b");
        if ((start || is_renamed_script) && !has_entry(include))
            reader_warn(reader, include->name,
                        "these files count as a library, so the team's file starts the program; "
                        "if one of them should, call it grader");
    }
}

void includes_read(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "include");
    for (size_t i = 0; names[i]; i++) {
        const char *id = name_base(names[i]);
        if (!reader_has_folder(reader, names[i]))
            reader_error(reader, names[i],
                         "this file is for no language; move it into a folder such as include/cpp/ "
                         "or include/default/");
        else if (g_strcmp0(id, "default") != 0 && !language_find(reader->languages, id))
            reader_warn(reader, names[i],
                        "this is not used; call it default, or after a language's id such as cpp "
                        "or python3");
    }
    for (guint i = 0; names[0] && i < reader->languages->len; i++) {
        const Language *language = reader->languages->pdata[i];
        if (!add_include(reader, language->id, language->id))
            add_include(reader, family_of(reader, language), language->id);
    }
    add_include(reader, "default", NULL);
    allow_processes(reader);
    name_unstarted_graders(reader);
}

void includes_limit_languages(const Reader *reader, const Value *value)
{
    g_auto(GStrv) named = NULL;
    key_read_words(value, NULL, &named);
    if (!named || !named[0] || spelling_matches(named[0], "all"))
        return;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 0; i < reader->languages->len; i++) {
        const Language *language = reader->languages->pdata[i];
        if (g_strv_contains((const char *const *)named, language->id) ||
            g_strv_contains((const char *const *)named, family_of(reader, language)))
            g_strv_builder_add(ids, language->id);
    }
    g_strfreev(reader->problem->languages);
    reader->problem->languages = g_strv_builder_end(ids);
    if (!reader->problem->languages[0])
        value_error(value,
                    "languages names none that is known; add one to languages.yaml, or write all");
}
