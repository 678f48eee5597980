#include "shared/package/programs.h"

#include "shared/base/files.h"
#include "shared/base/spelling.h"
#include "shared/problem/language.h"

#include <fcntl.h>
#include <string.h>

#define ACCEPTED VERDICT_BIT(VERDICT_AC)
#define WRONG (VERDICT_BIT(VERDICT_WA) | VERDICT_BIT(VERDICT_PE))
#define SLOW VERDICT_BIT(VERDICT_TLE)
#define CRASHED                                                                       \
    (VERDICT_BIT(VERDICT_RTE) | VERDICT_BIT(VERDICT_MLE) | VERDICT_BIT(VERDICT_OLE) | \
     VERDICT_BIT(VERDICT_SV))

/* The verdicts that the first failed test may have. */
static const struct {
    const char *folder;
    VerdictSet strict;
    VerdictSet legacy_too;
} labels[] = {
    {"accepted", ACCEPTED, 0},
    {"wrong_answer", WRONG, 0},
    {"time_limit_exceeded", SLOW, WRONG},
    {"run_time_error", CRASHED, WRONG | SLOW},
    {"rejected", WRONG | SLOW | CRASHED, 0},
    {"brute_force", SLOW | CRASHED, 0},
};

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

static bool asks_for_python2(const Asset *file)
{
    if (!g_str_has_suffix(file->name, ".py"))
        return false;
    g_auto(Descriptor) fd = open(file->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) start = file_read_part(fd, 0, 128);
    return start &&
           g_regex_match_simple("^#!.*python2", g_bytes_get_data(start, NULL), G_REGEX_RAW, 0);
}

static Program *read_program(Reader *reader, const char *name)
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

static void add_validator(Reader *reader, const char *name)
{
    unsigned earlier_errors = reader->findings->error_count;
    Program *validator = read_program(reader, name);
    g_ptr_array_add(reader->problem->validators, validator);
    if (!validator->language && reader->findings->error_count == earlier_errors)
        reader_error(reader, name,
                     "this validator is not in exactly one known language; add its language to "
                     "languages.yaml, or give it build and run scripts");
}

/* Headers, notes and what a compiler left behind. */
static bool is_litter(const Reader *reader, const char *name)
{
    if (reader_has_folder(reader, name))
        return strcmp(name_base(name), "__pycache__") == 0;
    return g_regex_match_simple("^[^.]*$|\\.(h|hpp|md|txt|o|out|exe|class|pyc|template)$|~$",
                                name_base(name), G_REGEX_RAW, 0);
}

static bool is_validator(const Reader *reader, const char *name)
{
    if (g_str_has_prefix(name, "output_validator."))
        return !is_litter(reader, name);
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
        if (!is_litter(reader, names[i]))
            add_validator(reader, names[i]);
    return reader->problem->validators->len > 0;
}

static VerdictSet expected_of(const char *folder, LabelRules rules)
{
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (spelling_matches(name_base(folder), labels[i].folder))
            return labels[i].strict | (rules == LABELS_LEGACY ? labels[i].legacy_too : 0);
    return 0;
}

void programs_read_solutions(Reader *reader, LabelRules rules)
{
    g_auto(GStrv) folders = reader_list(reader, "submissions");
    for (size_t i = 0; folders[i]; i++) {
        g_auto(GStrv) names = reader_list(reader, folders[i]);
        for (size_t j = 0; names[j]; j++)
            g_ptr_array_add(
                reader->problem->solutions,
                solution_new(read_program(reader, names[j]), expected_of(folders[i], rules)));
    }
    if (reader_has(reader, "submissions/submissions.yaml"))
        reader_warn(reader, "submissions/submissions.yaml",
                    "Agon does not read this file; each solution is held to its folder's verdict");
}
