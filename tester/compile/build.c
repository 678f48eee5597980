#include "tester/compile/build.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/wire/convert_language.h"
#include "tester/compile/compiler.h"
#include "tester/compile/precompiler.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A cache entry is a folder with these in it. */
#define COMPILED_DIR "compiled"
#define RECORD_FILE "record"
#define RECORD_GROUP "build"

void build_free(Build *build)
{
    g_free(build->output);
    g_free(build->team_output);
    g_free(build->folder);
    g_free(build->entry);
    g_free(build);
}

static Build *build_new(const Slot *slot, const Language *language)
{
    Build *build = g_new(Build, 1);
    *build = (Build){.language = language, .toolchain = toolchain_of(slot->pool, language)};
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
    return g_build_filename(slot->pool->cache->programs_dir, hasher_finish(&hasher).hex, NULL);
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
    g_key_file_set_string(record, RECORD_GROUP, "team_output", build->team_output);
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
    build->team_output = g_key_file_get_string(record, RECORD_GROUP, "team_output", NULL);
    build->has_succeeded = true;
    /* The folder's time says when it was last used. */
    utimensat(AT_FDCWD, entry_dir, NULL, 0);
    return build->output && build->team_output ? g_steal_pointer(&build) : NULL;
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

/* A speed-up is built like a program, in a language whose compiler makes it. */
static Language language_of_speed_up(const Language *language)
{
    static char *nothing[] = {NULL};
    static char no_file[] = "";
    Language maker = *language;
    maker.compile = language->speed_up_prepare;
    maker.extensions = maker.run = maker.keep = maker.speed_up_prepare = nothing;
    maker.probe_file = no_file;
    maker.compile_cpu_ms = maker.compile_memory_kib = 0;
    return maker;
}

static Program *speed_up_kit(const Opening *opening, const char *scratch_dir, GError **error)
{
    return opening ? opening_write_kit(opening, scratch_dir, error) : program_new("speed-up");
}

static char *find_speed_up(Slot *slot, const Language *language, const Opening *opening,
                           const char *scratch_dir)
{
    g_autoptr(Program) kit =
        language->speed_up_prepare[0] ? speed_up_kit(opening, scratch_dir, NULL) : NULL;
    Language maker = language_of_speed_up(language);
    g_autofree char *entry_dir =
        kit ? locate(slot, &maker, &(Compilation){.program = kit}, NULL) : NULL;
    g_autoptr(Build) build = entry_dir ? take_from_cache(slot, &maker, entry_dir) : NULL;
    return build ? g_steal_pointer(&build->folder) : NULL;
}

typedef struct {
    Opening *opening; /* Of the first source, if a speed-up could be made of it. */
    char *folder;     /* Of the best speed-up that the cache holds. */
    char *quick_path; /* Only if that is the opening's. */
} Shortcut;

static void shortcut_clear(Shortcut *shortcut)
{
    g_clear_pointer(&shortcut->opening, opening_free);
    g_free(shortcut->folder);
    g_free(shortcut->quick_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shortcut, shortcut_clear)

/* Never the jury's: whatever is compiled with a speed-up can read it. */
static const char *first_source_path(const Language *language, const Compilation *compilation)
{
    const Program *program = compilation->program;
    const Program *include = compilation->include;
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        if (language_owns_file(language, file->name) &&
            !(include && asset_list_find(include->files, file->name)))
            return file->path;
    }
    return NULL;
}

static void try_opening(Slot *slot, const Language *language, Compilation *compilation,
                        Shortcut *shortcut)
{
    const char *path = first_source_path(language, compilation);
    g_autoptr(GBytes) content = path ? file_read(path, MAX_SOURCE_BYTES, NULL) : NULL;
    const char *source = content ? g_bytes_get_data(content, NULL) : NULL;
    if (!source || strlen(source) != g_bytes_get_size(content) ||
        !(shortcut->opening = opening_find(source)))
        return;
    g_autofree char *folder =
        find_speed_up(slot, language, shortcut->opening, compilation->scratch_dir);
    g_autofree char *quick = opening_replace(shortcut->opening, source);
    g_autofree char *quick_path = g_build_filename(compilation->scratch_dir, "quick", NULL);
    if (!folder ||
        !g_file_set_contents_full(quick_path, quick, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL))
        return;
    shortcut->folder = g_steal_pointer(&folder);
    compilation->plain_path = path;
    compilation->quick_path = shortcut->quick_path = g_steal_pointer(&quick_path);
}

static bool compile_quickly(Slot *slot, Compilation compilation, Build *build, GError **error)
{
    const Language *language = build->language;
    g_auto(Shortcut) shortcut = {0};
    if (opening_suits(language) && !compilation.refuses_assembly)
        try_opening(slot, language, &compilation, &shortcut);
    if (!shortcut.folder)
        shortcut.folder = find_speed_up(slot, language, NULL, NULL);
    compilation.speed_up_dir = shortcut.folder;
    if (!compiler_run(slot, &compilation, build, error))
        return false;
    Precompiler *precompiler = g_atomic_pointer_get(&slot->pool->precompiler);
    if (precompiler && build->has_succeeded && shortcut.opening && !shortcut.quick_path)
        precompiler_note(precompiler, language, shortcut.opening);
    return true;
}

static Build *compile_into_cache(Slot *slot, const Language *language, Compilation compilation,
                                 const char *entry_dir, GError **error)
{
    const Cache *cache = slot->pool->cache;
    cache_trim_programs(cache);
    g_autoptr(TemporaryFolder) draft = temporary_folder_new(cache->scratch_dir, error);
    g_autoptr(TemporaryFolder) scratch =
        draft ? temporary_folder_new(cache->scratch_dir, error) : NULL;
    if (!scratch)
        return NULL;
    compilation.scratch_dir = scratch;
    g_autoptr(Build) build = build_new(slot, language);
    build->folder = g_build_filename(draft, COMPILED_DIR, NULL);
    if (!compile_quickly(slot, compilation, build, error))
        return NULL;
    return build->has_succeeded ? put_in_cache(slot, build, draft, entry_dir, error)
                                : g_steal_pointer(&build);
}

static Build *obtain(Slot *slot, const Language *language, Compilation compilation, GError **error)
{
    g_autofree char *entry_dir = locate(slot, language, &compilation, error);
    if (!entry_dir)
        return NULL;
    g_autoptr(SlotPoolKey) held = slot_pool_key_hold(slot->pool, entry_dir);
    Build *build = take_from_cache(slot, language, entry_dir);
    return build ? build : compile_into_cache(slot, language, compilation, entry_dir, error);
}

static const Language *language_of(const Slot *slot, const Program *program, GError **error)
{
    const Language *language = language_find(slot->pool->languages, program->language);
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
    SlotPool *pool = slot->pool;
    if (!pool->precompiler)
        g_atomic_pointer_set(&pool->precompiler, precompiler_new(pool));
    return !language->speed_up_prepare[0] || build_speed_up_of(slot, language, NULL, error);
}

bool build_speed_up_of(Slot *slot, const Language *language, const Opening *opening, GError **error)
{
    Language maker = language_of_speed_up(language);
    g_autoptr(TemporaryFolder) scratch =
        temporary_folder_new(slot->pool->cache->scratch_dir, error);
    g_autoptr(Program) kit = scratch ? speed_up_kit(opening, scratch, error) : NULL;
    g_autoptr(Build) build =
        kit ? obtain(slot, &maker, (Compilation){.program = kit}, error) : NULL;
    return build &&
           (build->has_succeeded || error_set(error, ERROR_UNAVAILABLE, "%s", build->output));
}

GStrv build_command(const Build *build, int64_t memory_kib, char *const *arguments)
{
    Placeholders placeholders = {.entry = build->entry, .memory_kib = memory_kib};
    return toolchain_command(build->toolchain, build->language->run, placeholders, arguments);
}
