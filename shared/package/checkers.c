#include "shared/package/checkers.h"

#include "shared/base/files.h"
#include "shared/package/programs.h"

#include <fcntl.h>
#include <string.h>

static bool has_text(const Asset *file, const char *pattern)
{
    g_auto(Descriptor) fd = open(file->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) start = file_read_part(fd, 0, 64 * KIB);
    return start && g_regex_match_simple(pattern, g_bytes_get_data(start, NULL),
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

Program *checkers_read_program(Reader *reader, const char *name)
{
    unsigned earlier_errors = reader->findings->error_count;
    Program *program = programs_read(reader, name);
    if (program->language || reader->findings->error_count > earlier_errors)
        return program;
    Asset *file = program->files->len == 1 ? program->files->pdata[0] : NULL;
    if (file && !g_str_has_suffix(file->name, ".py") && has_text(file, "^#!")) {
        program->files->pdata[0] = asset_copy(file, "run");
        program->language = g_strdup("scripts");
        asset_free(file);
    } else {
        reader_error(reader, name,
                     "this program is not in exactly one known language; add its language to "
                     "languages.yaml, or give it build and run scripts");
    }
    return program;
}

static void read_icpc_validators(Reader *reader, const ProblemYaml *yaml)
{
    bool has_older_folder = reader_has(reader, "output_validators");
    if (yaml->validation == VALIDATION_DEFAULT) {
        if (has_older_folder || reader_has(reader, "output_validator"))
            reader_warn(reader, "problem.yaml",
                        "validation is default, so the package's validator is not used; write "
                        "\"validation: custom\" to use it");
    } else if (programs_read_validator(reader)) {
        return;
    } else if (yaml->validation == VALIDATION_CUSTOM) {
        if (!programs_read_validators(reader))
            reader_error(reader, "problem.yaml",
                         "validation is custom, but there is no validator; put it in "
                         "output_validators/, or remove the key");
    } else if (!yaml->is_legacy || yaml->types & (TYPE_INTERACTIVE | TYPE_MULTI_PASS)) {
        programs_read_validators(reader);
    } else if (has_older_folder) {
        reader_warn(reader, "output_validators",
                    "this is not used; write \"validation: custom\" in problem.yaml to use it");
    }
}

/* The file that the key names; or else the one with a usual name. Caller frees. */
static char *find_program(Reader *reader, const Value *key, const char *pattern)
{
    if (key)
        return value_expect(key, VALUE_TEXT) ? g_strdup(key->text) : NULL;
    g_auto(GStrv) names = reader_list(reader, "");
    const char *found = NULL;
    const char *litter = NULL;
    for (size_t i = 0; names[i]; i++) {
        if (!g_regex_match_simple(pattern, names[i], G_REGEX_RAW | G_REGEX_CASELESS, 0))
            continue;
        if (programs_is_litter(reader, names[i]))
            litter = names[i];
        else if (found)
            reader_error(reader, names[i], "there is also %s; remove one of the two", found);
        else
            found = names[i];
    }
    /* Passing over a checker would fail every answer that is right but different. */
    return g_strdup(found ? found : litter);
}

static bool uses_testlib(const Program *program)
{
    for (guint i = 0; program && i < program->files->len; i++)
        if (has_text(program->files->pdata[i],
                     "#\\s*include\\s*[\"<]testlib\\.h|\\buses\\b[^;]*\\btestlib\\b"))
            return true;
    return false;
}

static Program *read_with_library(Reader *reader, const char *name)
{
    Program *program = checkers_read_program(reader, name);
    const char *library = g_strcmp0(program->language, "pascal") == 0 ? "testlib.pas" : "testlib.h";
    if (!uses_testlib(program) || asset_list_find(program->files, library))
        return program;
    g_autofree char *beside =
        g_strdup_printf("%.*s%s", (int)(name_base(name) - name), name, library);
    if (reader_has(reader, beside))
        programs_add_files(reader, beside, program);
    else
        reader_error(reader, name, "this program needs %s; put a copy beside it", library);
    return program;
}

static void choose_protocol(const Reader *reader, const ProblemYaml *yaml, const Program *program)
{
    Problem *problem = reader->problem;
    if (yaml->protocol != PROTOCOL_COUNT)
        problem->protocol = yaml->protocol;
    else if (uses_testlib(program))
        problem->protocol = PROTOCOL_TESTLIB;
    else if (program->language)
        reader_error(reader, program->name,
                     "it is not clear how to call this program; write checker_protocol: icpc, "
                     "testlib or boca in problem.yaml");
}

/* What is wrong with the problem's programs, or NULL. */
static const char *find_mismatch(const Problem *problem)
{
    bool is_icpc = problem->protocol == PROTOCOL_ICPC;
    if (problem->kind == KIND_INTERACTIVE && !problem->interactor)
        return "an interactive problem needs one interactor; put it in output_validator/";
    if (problem->interactor && problem->protocol == PROTOCOL_BOCA)
        return "BOCA has no interactors; use checker_protocol: icpc or testlib";
    if (problem->interactor && is_icpc && problem->validators->len)
        return "an ICPC interactor gives the verdict itself; remove the checker";
    if (problem->passes > 1 && !problem->interactor && !(is_icpc && problem->validators->len == 1))
        return "a multi-pass problem needs an interactor or one ICPC validator; put it in "
               "output_validator/";
    return NULL;
}

static void read_named_programs(Reader *reader, const ProblemYaml *yaml)
{
    Problem *problem = reader->problem;
    g_autofree char *checker =
        problem->validators->len && !yaml->checker
            ? NULL
            : find_program(reader, yaml->checker, "^(check|checker|compare)(\\.\\w+)?$");
    g_autofree char *interactor =
        problem->validators->len && !yaml->is_plain && problem->kind == KIND_INTERACTIVE &&
                !yaml->interactor
            ? NULL
            : find_program(reader, yaml->interactor, "^interactor(\\.\\w+)?$");
    if (checker && problem->validators->len)
        reader_error(reader, checker, "there is also %s; remove one of the two",
                     ((const Program *)problem->validators->pdata[0])->name);
    if (checker)
        g_ptr_array_add(problem->validators, read_with_library(reader, checker));
    if (interactor)
        problem->interactor = read_with_library(reader, interactor);
    if (checker || interactor)
        choose_protocol(reader, yaml,
                        interactor ? problem->interactor : problem->validators->pdata[0]);
    else if (yaml->protocol != PROTOCOL_COUNT)
        problem->protocol = yaml->protocol;
    if (yaml->protocol != PROTOCOL_COUNT && !problem->validators->len && !problem->interactor)
        reader_warn(reader, "problem.yaml",
                    "checker_protocol is set, but there is no checker; name one with the key "
                    "checker, or remove it");
}

void checkers_refuse_cms_testlib(const Reader *reader)
{
    for (guint i = 0; i < reader->problem->validators->len; i++) {
        const Program *checker = reader->problem->validators->pdata[i];
        /* The first two are in the IOI's copy. CMS's own copy behaves so once CMS is defined. */
        g_autofree char *sign = programs_search(
            checker, "(CMS Checkers should always|compliant with CMS|\\n *# *define +CMS\\b|"
                     "^# *define +CMS\\b)");
        if (sign)
            reader_error(reader, checker->name,
                         "its testlib.h is the variant for CMS, which exits with 0 for a wrong "
                         "answer too; use the standard testlib.h");
    }
}

void checkers_read(Reader *reader, const ProblemYaml *yaml)
{
    Problem *problem = reader->problem;
    unsigned earlier_errors = reader->findings->error_count;
    read_icpc_validators(reader, yaml);
    read_named_programs(reader, yaml);
    checkers_refuse_cms_testlib(reader);
    if (problem->interactor && problem->kind == KIND_BATCH)
        problem->kind = KIND_INTERACTIVE;
    if (problem->kind == KIND_INTERACTIVE && !problem->interactor && problem->validators->len == 1)
        problem->interactor = g_ptr_array_steal_index(problem->validators, 0);
    const char *mismatch = find_mismatch(problem);
    if (mismatch && reader->findings->error_count == earlier_errors)
        reader_error(reader, "", "%s", mismatch);
}
