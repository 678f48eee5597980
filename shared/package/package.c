#include "shared/package/package.h"

#include "shared/base/error.h"
#include "shared/base/text_file.h"
#include "shared/package/formats.h"
#include "shared/package/input_validators.h"
#include "shared/package/programs.h"
#include "shared/package/reader.h"
#include "shared/package/zip_file.h"
#include "shared/problem/pending_steps.h"

#include <stdlib.h>
#include <string.h>

/* ---- A package that was made on Windows was proved there, where programs neither see nor write
 * the carriage return of a line end. Here they would. */

static bool is_source(const Reader *reader, const char *name)
{
    return g_regex_match_simple("\\.(h|hpp)$", name, G_REGEX_RAW, 0) ||
           (strchr(name_base(name), '.') && programs_is_source(reader, name));
}

static bool convert(const Reader *reader, Asset *asset, GError **error)
{
    /* The reader has reported any other kind of file, and opening a pipe would wait for ever. */
    if (!asset->path || !g_file_test(asset->path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(asset->path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autoptr(GBytes) converted = bytes ? text_without_crlf(bytes) : NULL;
    if (!converted)
        return true;
    /* The kernel takes a CR in a script's first line for a part of the interpreter's name. */
    bool is_script = strncmp(g_bytes_get_data(bytes, NULL), "#!", 2) == 0;
    if (!is_script && is_source(reader, asset->name))
        return true;
    g_autoptr(Asset) copy = asset_from_bytes(asset->name, g_bytes_get_data(converted, NULL),
                                             g_bytes_get_size(converted), error);
    if (!copy)
        return false;
    Asset original = *asset;
    *asset = *copy;
    *copy = original;
    return true;
}

static void add_generator_files(GPtrArray *assets, const Pending *pending)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; pending && i < pending->steps->len; i++) {
        const PendingStep *step = pending->steps->pdata[i];
        if (step->kind == PENDING_INPUT && step->program &&
            g_hash_table_add(seen, (void *)step->program))
            g_ptr_array_extend(assets, step->program->files, NULL, NULL);
    }
}

/* Replaces each text file that has CRLF with a copy that has LF: tests, scripts, data and
 * attachments. Sources with no #! line stay as they are, since compilers take both. */
static void line_ends_convert(const Reader *reader)
{
    g_autoptr(GPtrArray) assets = problem_assets(reader->problem);
    g_ptr_array_extend(assets, reader->problem->booklet.attachments, NULL, NULL);
    add_generator_files(assets, reader->problem->pending);
    for (guint i = 0; i < reader->verify_data->validators->len; i++) {
        const InputValidator *validator = reader->verify_data->validators->pdata[i];
        g_ptr_array_extend(assets, validator->program->files, NULL, NULL);
    }
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < assets->len && !error; i++)
        convert(reader, assets->pdata[i], &error);
    if (error)
        reader_error(reader, "", "%s", error->message);
}

/* ---- Reading a package. */

typedef struct {
    bool (*is_at)(Reader *reader);
    void (*read)(Reader *reader);
} PackageFormat;

/* The first that fits counts; the plain form, which fits the most, is last. */
static const PackageFormat formats[] = {
    {icpc_package_is_at, icpc_package_read},
    {polygon_package_is_at, polygon_package_read},
    {boca_package_is_at, boca_package_read},
    {plain_package_is_at, plain_package_read},
};

static const PackageFormat *find_format(const char *path)
{
    g_autoptr(Findings) unheard = findings_new();
    g_autofree char *fence = realpath(path, NULL);
    Reader reader = {.path = path, .fence = fence, .findings = unheard};
    for (size_t i = 0; fence && i < G_N_ELEMENTS(formats); i++)
        if (formats[i].is_at(&reader))
            return &formats[i];
    return NULL;
}

bool package_is_at(const char *path)
{
    return zip_file_is_package(path) || find_format(path) != NULL;
}

static const char *why_unread(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "there is no such folder; check the name";
    return "this is not a problem package; it needs a problem.yaml, and tests/NAME.in with "
           "tests/NAME.ans";
}

static bool is_accepted(const Solution *solution)
{
    return solution->expected & VERDICT_BIT(VERDICT_AC);
}

/* The one that computes answers, or NULL. */
static const Program *find_main_solution(const Pending *pending)
{
    for (guint i = 0; i < pending->steps->len; i++) {
        const PendingStep *step = pending->steps->pdata[i];
        if (step->kind == PENDING_ANSWER)
            return step->program;
    }
    return NULL;
}

/* Adds the steps and the checks that do not depend on the format. */
static void finish(Reader *reader)
{
    Pending *pending = reader->problem->pending;
    bool can_derive = false;
    for (guint i = 0; i < pending->timed->len; i++)
        can_derive |= is_accepted(g_array_index(pending->timed, Timed, i).solution);
    if (can_derive && !reader->problem->limits.time_ms && !pending_count(pending, PENDING_LIMITS))
        pending_add(pending, PENDING_TIME_LIMIT, NULL);
    const Program *main_solution = find_main_solution(pending);
    if (main_solution || problem_needs_proof(reader->problem))
        pending_add(pending, PENDING_PROOF, main_solution);
    reader->verify_data->timing = pending->timing;
    if (pending->steps->len == 0)
        g_clear_pointer(&reader->problem->pending, pending_free);
    if (reader->is_for_verify)
        input_validators_read(reader);
    line_ends_convert(reader);
}

static Problem *load_folder(const char *path, const char *id, const GPtrArray *languages,
                            VerifyData *verify_data, Findings *findings)
{
    const PackageFormat *format = find_format(path);
    g_autofree char *fence = realpath(path, NULL);
    if (!fence || !format) {
        findings_error(findings, path, 0, "%s", why_unread(path));
        return NULL;
    }
    g_autoptr(Problem) problem = problem_new(id);
    g_autoptr(VerifyData) unwanted = verify_data_new();
    problem->pending = pending_new();
    Reader reader = {path,
                     fence,
                     languages,
                     findings,
                     problem,
                     verify_data ? verify_data : unwanted,
                     verify_data != NULL,
                     0};
    format->read(&reader);
    finish(&reader);
    return g_steal_pointer(&problem);
}

/* The organiser knows the files by their place in the zip. */
static void rename_in_findings(Findings *findings, guint first, const char *folder, const char *zip)
{
    for (guint i = first; i < findings->all->len; i++) {
        Finding *finding = findings->all->pdata[i];
        GString *message = g_string_new(finding->message);
        g_string_replace(message, folder, zip, 0);
        g_free(finding->message);
        finding->message = g_string_free(message, false);
    }
}

char *package_id(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_utf8_make_valid(name_base(absolute), -1);
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&name) : zip_file_stem(name);
}

Problem *package_read(const char *path, const GPtrArray *languages, VerifyData *verify_data,
                      Findings *findings)
{
    g_autofree char *id = package_id(path);
    if (!zip_file_is_package(path))
        return load_folder(path, id, languages, verify_data, findings);
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = zip_file_unpack(path, &error);
    if (!folder) {
        findings_error(findings, path, 0, "%s", error->message);
        return NULL;
    }
    guint earlier_count = findings->all->len;
    Problem *problem = load_folder(folder, id, languages, verify_data, findings);
    rename_in_findings(findings, earlier_count, folder, path);
    return problem;
}

Problem *package_load(const char *path, const GPtrArray *languages, Findings *findings)
{
    unsigned earlier_errors = findings->error_count;
    g_autoptr(Problem) problem = package_read(path, languages, NULL, findings);
    return findings->error_count == earlier_errors ? g_steal_pointer(&problem) : NULL;
}

static bool check_files(const Program *program, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        if (!g_hash_table_add(names, file->name))
            return error_set(error, ERROR_INPUT, "two files are called %s; leave one out",
                             file->name);
    }
    return program->files->len > 0 ||
           error_set(error, ERROR_INPUT, "%s has no files; name a source file", program->name);
}

Program *package_load_program(const char *name, const char *const *paths,
                              const GPtrArray *languages, GError **error)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Program) program = program_new(name);
    Reader reader = {.path = "", .languages = languages, .findings = findings};
    for (; *paths; paths++)
        programs_add_files(&reader, *paths, program);
    if (findings->error_count > 0) {
        error_set(error, ERROR_INPUT, "%s", ((const Finding *)findings->all->pdata[0])->message);
        return NULL;
    }
    programs_guess_language(&reader, program);
    return check_files(program, error) ? g_steal_pointer(&program) : NULL;
}
