#include "tester/build.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/wire/convert_language.h"
#include "tester/compiler.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

/* A cache entry is a folder with these in it. */
#define COMPILED_DIR "compiled"
#define RECORD_FILE "record"
#define RECORD_GROUP "build"

void build_free(Build *build)
{
    g_free(build->output);
    g_free(build->folder);
    g_free(build->entry);
    g_free(build);
}

static Build *build_new(const Slot *slot, const Language *language)
{
    Build *build = g_new(Build, 1);
    *build = (Build){.language = language, .toolchain = toolchain_of(slot->workshop, language)};
    return build;
}

static void hash_language(Hasher *hasher, const Language *language)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) packed = wire_pack(language_to_wire(arena, language));
    hasher_add(hasher, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

/* Where the cache has it, or would. */
static char *locate(Slot *slot, const Language *language, const Compilation *compilation,
                    GError **error)
{
    const char *version = toolchain_version(slot, language, error);
    if (!version)
        return NULL;
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, AGON_VERSION);
    hasher_add_text(&hasher, version);
    hash_language(&hasher, language);
    hasher_add(&hasher, &compilation->refuses_assembly, sizeof compilation->refuses_assembly);
    if (compilation->data_prefix)
        hasher_add_text(&hasher, compilation->data_prefix);
    for (guint i = 0; compilation->include && i < compilation->include->files->len; i++)
        hasher_add_text(&hasher, ((const Asset *)compilation->include->files->pdata[i])->name);
    for (guint i = 0; i < compilation->program->files->len; i++) {
        const Asset *file = compilation->program->files->pdata[i];
        Digest content = file->digest;
        if (!*content.hex && !digest_of_file(file->path, &content, error))
            return NULL;
        hasher_add_text(&hasher, file->name);
        hasher_add_text(&hasher, content.hex);
    }
    return g_build_filename(slot->workshop->cache->programs_dir, hasher_finish(&hasher).hex, NULL);
}

static int64_t measure_bytes(const char *folder)
{
    g_autoptr(GPtrArray) paths = cache_list_files(folder);
    int64_t size_bytes = 0;
    struct stat status;
    for (guint i = 0; i < paths->len; i++)
        size_bytes += stat(paths->pdata[i], &status) == 0 ? status.st_size : 0;
    return size_bytes;
}

static bool write_record(const Build *build, const char *entry_dir, GError **error)
{
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_set_int64(record, RECORD_GROUP, "bytes", measure_bytes(build->folder));
    g_autofree char *entry = g_uri_escape_string(build->entry ? build->entry : "", NULL, true);
    g_key_file_set_string(record, RECORD_GROUP, "entry", entry);
    g_key_file_set_string(record, RECORD_GROUP, "output", build->output);
    g_autofree char *text = g_key_file_to_data(record, NULL, NULL);
    g_autofree char *path = g_build_filename(entry_dir, RECORD_FILE, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* NULL if it is not there whole: entries are not flushed, and a power cut leaves short files. */
static Build *take_from_cache(const Slot *slot, const Language *language, const char *entry_dir)
{
    g_autoptr(Build) build = build_new(slot, language);
    build->folder = g_build_filename(entry_dir, COMPILED_DIR, NULL);
    g_autofree char *path = g_build_filename(entry_dir, RECORD_FILE, NULL);
    g_autoptr(GKeyFile) record = g_key_file_new();
    if (!g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL) ||
        g_key_file_get_int64(record, RECORD_GROUP, "bytes", NULL) != measure_bytes(build->folder))
        return NULL;
    g_autofree char *entry = g_key_file_get_string(record, RECORD_GROUP, "entry", NULL);
    build->entry = g_uri_unescape_string(entry, NULL);
    build->output = g_key_file_get_string(record, RECORD_GROUP, "output", NULL);
    build->has_succeeded = true;
    /* The folder's time says when it was last used. */
    utimensat(AT_FDCWD, entry_dir, NULL, 0);
    return build->output ? g_steal_pointer(&build) : NULL;
}

static Build *put_in_cache(const Slot *slot, const Build *build, const char *draft,
                           const char *entry_dir, GError **error)
{
    if (!write_record(build, draft, error))
        return NULL;
    /* An entry in the way is damaged, or else another tester's, which may be running it. */
    for (int attempt = 0; attempt < 2; attempt++) {
        rename(draft, entry_dir);
        Build *stored = take_from_cache(slot, build->language, entry_dir);
        if (stored)
            return stored;
        folder_remove(entry_dir);
    }
    error_set(error, ERROR_UNAVAILABLE, "cannot keep a program in %s", entry_dir);
    return NULL;
}

/* A speed-up is built like a program with no files, in a language whose compiler makes it. */
static Language language_of_speed_up(const Language *language)
{
    static char *nothing[] = {NULL};
    Language maker = *language;
    maker.compile = language->speed_up_prepare;
    maker.run = maker.keep = maker.speed_up_prepare = nothing;
    maker.compile_cpu_ms = maker.compile_memory_kib = 0;
    return maker;
}

static char *find_speed_up(Slot *slot, const Language *language)
{
    if (!language->speed_up_prepare[0])
        return NULL;
    Language maker = language_of_speed_up(language);
    g_autoptr(Program) no_files = program_new(language->id);
    g_autofree char *entry_dir = locate(slot, &maker, &(Compilation){.program = no_files}, NULL);
    g_autoptr(Build) build = entry_dir ? take_from_cache(slot, &maker, entry_dir) : NULL;
    return build ? g_steal_pointer(&build->folder) : NULL;
}

static Build *compile_into_cache(Slot *slot, const Language *language, Compilation compilation,
                                 const char *entry_dir, GError **error)
{
    const Cache *cache = slot->workshop->cache;
    cache_trim_programs(cache);
    g_autoptr(TemporaryFolder) draft = temporary_folder_new(cache->scratch_dir, error);
    g_autoptr(TemporaryFolder) scratch =
        draft ? temporary_folder_new(cache->scratch_dir, error) : NULL;
    if (!scratch)
        return NULL;
    g_autofree char *speed_up_dir = find_speed_up(slot, language);
    compilation.speed_up_dir = speed_up_dir;
    compilation.scratch_dir = scratch;
    g_autoptr(Build) build = build_new(slot, language);
    build->folder = g_build_filename(draft, COMPILED_DIR, NULL);
    if (!compiler_run(slot, &compilation, build, error))
        return NULL;
    return build->has_succeeded ? put_in_cache(slot, build, draft, entry_dir, error)
                                : g_steal_pointer(&build);
}

static Build *obtain(Slot *slot, const Language *language, Compilation compilation, GError **error)
{
    g_autofree char *entry_dir = locate(slot, language, &compilation, error);
    if (!entry_dir)
        return NULL;
    g_autoptr(WorkshopKey) held = workshop_key_hold(slot->workshop, entry_dir);
    Build *build = take_from_cache(slot, language, entry_dir);
    return build ? build : compile_into_cache(slot, language, compilation, entry_dir, error);
}

static const Language *language_of(const Slot *slot, const Program *program, GError **error)
{
    const Language *language = language_find(slot->workshop->languages, program->language);
    if (!language)
        error_set(error, ERROR_UNAVAILABLE, "%s is in no language that is known", program->name);
    return language;
}

Build *build_program(Slot *slot, const Program *program, GError **error)
{
    const Language *language = language_of(slot, program, error);
    return language ? obtain(slot, language, (Compilation){.program = program}, error) : NULL;
}

Build *build_runner(Slot *slot, const Program *program, GError **error)
{
    const Language *language = language_of(slot, program, error);
    Compilation compilation = {.program = program, .data_prefix = CASES_FOLDER "/"};
    return language ? obtain(slot, language, compilation, error) : NULL;
}

Build *build_solution(Slot *slot, const Program *program, const Program *include, GError **error)
{
    const Language *language = language_of(slot, program, error);
    if (!language)
        return NULL;
    Compilation compilation = {
        .program = program, .include = include, .refuses_assembly = language->refuses_assembly};
    return obtain(slot, language, compilation, error);
}

bool build_speed_up(Slot *slot, const Language *language, GError **error)
{
    if (!language->speed_up_prepare[0])
        return true;
    Language maker = language_of_speed_up(language);
    g_autoptr(Program) no_files = program_new(language->id);
    g_autoptr(Build) build = obtain(slot, &maker, (Compilation){.program = no_files}, error);
    return build &&
           (build->has_succeeded || error_set(error, ERROR_UNAVAILABLE, "%s", build->output));
}

GStrv build_command(const Build *build, int64_t memory_kib, char *const *arguments)
{
    Placeholders placeholders = {.entry = build->entry, .memory_kib = memory_kib};
    return toolchain_command(build->toolchain, build->language->run, placeholders, arguments);
}
