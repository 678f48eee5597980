#include "shared/package/programs.h"

#include "shared/base/files.h"
#include "shared/problem/language.h"

#include <fcntl.h>
#include <string.h>

#define SEARCHED_SOURCE_BYTES (256 * KIB)

static void add_file(const Reader *reader, const char *name, const char *as, Program *program)
{
    if (!asset_name_is_safe(as) || !g_utf8_validate(as, -1, NULL)) {
        reader_error(reader, name, "this name is too long or not UTF-8; rename the file");
        return;
    }
    Asset *file = reader_asset(reader, name, as);
    if (file)
        g_ptr_array_add(program->files, file);
}

void programs_add_files(Reader *reader, const char *name, Program *program)
{
    if (!reader_has_folder(reader, name)) {
        add_file(reader, name, name_base(name), program);
        return;
    }
    g_auto(GStrv) files = reader_walk(reader, name);
    for (size_t i = 0; files[i]; i++) {
        const char *inner = files[i] + strlen(name);
        add_file(reader, files[i], inner + strspn(inner, "/"), program);
    }
}

void programs_guess_language(const Reader *reader, Program *program)
{
    g_autofree const char **names = g_new0(const char *, program->files->len + 1);
    for (guint i = 0; i < program->files->len; i++)
        names[i] = ((const Asset *)program->files->pdata[i])->name;
    const Language *language = language_guess(reader->languages, names);
    program->language = language ? g_strdup(language->id) : NULL;
}

bool programs_is_source(const Reader *reader, const char *name)
{
    return language_guess(reader->languages, (const char *[]){name_base(name), NULL}) != NULL;
}

char *programs_search_file(const Asset *file, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(Descriptor) fd = open(file->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) source = file_read_part(fd, 0, SEARCHED_SOURCE_BYTES);
    g_autoptr(GMatchInfo) match = NULL;
    return source && g_regex_match(regex, g_bytes_get_data(source, NULL), 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

char *programs_search(const Program *program, const char *pattern)
{
    char *tag = NULL;
    for (guint i = 0; !tag && i < program->files->len; i++)
        tag = programs_search_file(program->files->pdata[i], pattern);
    return tag;
}

static bool asks_for_python2(const Asset *file)
{
    if (!g_str_has_suffix(file->name, ".py"))
        return false;
    g_auto(Descriptor) fd = open(file->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) start = file_read_part(fd, 0, 128);
    return start &&
           g_regex_match_simple("^#!.*python2", g_bytes_get_data(start, NULL), G_REGEX_RAW, 0);
}

Program *programs_read(Reader *reader, const char *name)
{
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    Program *program = program_new(shown);
    programs_add_files(reader, name, program);
    /* Both Pythons end in .py; in a package the first line tells them apart. */
    for (guint i = 0; i < program->files->len; i++) {
        if (asks_for_python2(program->files->pdata[i])) {
            program->language =
                language_find(reader->languages, "python2") ? g_strdup("python2") : NULL;
            return program;
        }
    }
    programs_guess_language(reader, program);
    return program;
}

/* Of several scripts, the one called grader starts a program. A class is found by its method. */
void programs_start_at(Program *program, const char *entry)
{
    for (guint i = 0; program->files->len > 1 && i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autofree char *name = g_strconcat("grader", strrchr(entry, '.'), NULL);
        if (strcmp(file->name, entry) == 0 && strcmp(name, entry) != 0) {
            g_ptr_array_add(program->files, asset_copy(file, name));
            return;
        }
    }
}

void programs_start_at_first(const Reader *reader, Program *program)
{
    const Language *language = language_find(reader->languages, program->language);
    g_autofree char *command = language ? g_strjoinv(" ", language->run) : NULL;
    if (!language || language->entry != ENTRY_FILE || !strstr(command, "{entry}"))
        return;
    const char *first = NULL;
    unsigned source_count = 0;
    for (guint i = 0; i < program->files->len; i++) {
        const char *name = ((const Asset *)program->files->pdata[i])->name;
        if (!language_owns_file(language, name))
            continue;
        if (g_regex_match_simple("^(grader|main|__main__)\\.", name_base(name), G_REGEX_CASELESS,
                                 0))
            return;
        first = source_count++ ? first : name;
    }
    if (source_count > 1)
        programs_start_at(program, first);
}

static void add_validator(Reader *reader, const char *name)
{
    unsigned earlier_errors = reader->findings->error_count;
    Program *validator = programs_read(reader, name);
    g_ptr_array_add(reader->problem->validators, validator);
    if (!validator->language && reader->findings->error_count == earlier_errors)
        reader_error(reader, name,
                     "this validator is not in exactly one known language; add its language to "
                     "languages.yaml, or give it build and run scripts");
}

bool programs_is_litter(const Reader *reader, const char *name)
{
    if (reader_has_folder(reader, name))
        return strcmp(name_base(name), "__pycache__") == 0;
    return g_regex_match_simple("^[^.]*$|\\.(h|hpp|md|txt|o|out|exe|class|pyc|template)$|~$",
                                name_base(name), G_REGEX_RAW, 0);
}

static bool is_validator(const Reader *reader, const char *name)
{
    if (g_str_has_prefix(name, "output_validator."))
        return !programs_is_litter(reader, name);
    return strcmp(name, "output_validator") == 0;
}

bool programs_read_validator(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "");
    for (size_t i = 0; names[i]; i++) {
        if (!is_validator(reader, names[i]))
            continue;
        /* Packages moved from the older layout keep the program in a folder of its own. */
        g_auto(GStrv) inner =
            reader_has_folder(reader, names[i]) ? reader_list(reader, names[i]) : NULL;
        bool is_wrapped = inner && g_strv_length(inner) == 1 && reader_has_folder(reader, inner[0]);
        add_validator(reader, is_wrapped ? inner[0] : names[i]);
    }
    return reader->problem->validators->len > 0;
}

bool programs_read_validators(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "output_validators");
    for (size_t i = 0; names[i]; i++)
        if (!programs_is_litter(reader, names[i]))
            add_validator(reader, names[i]);
    return reader->problem->validators->len > 0;
}
