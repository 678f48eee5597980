#include "tester/build.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/entry.h"
#include "tester/job.h"
#include "tester/toolchain.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A cache entry is a folder with these in it. */
#define COMPILED_DIR "compiled"
#define OUTPUT_FILE "output"

void build_free(Build *build)
{
    g_free(build->output);
    g_free(build->folder);
    g_free(build->entry);
    g_free(build);
}

/* The files of the language's own endings, or all of them when its user chose it by hand. Each
 * name starts with "./", so that no compiler takes one for an option. */
static GStrv list_sources(const Program *program, const Language *language)
{
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    bool has_own = false;
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autofree char *name = g_strconcat("./", file->name, NULL);
        bool is_own = language_owns_file(language, name);
        has_own |= is_own;
        g_strv_builder_add(is_own ? own : all, name);
    }
    return g_strv_builder_end(has_own ? own : all);
}

static bool make_key(const Program *program, char *const *command, const char *version, Digest *key,
                     GError **error)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, version);
    for (; *command; command++)
        hasher_add_text(&hasher, *command);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        Digest content = file->digest;
        if (!*content.hex && !digest_of_file(file->path, &content, error))
            return false;
        hasher_add_text(&hasher, file->name);
        hasher_add_text(&hasher, content.hex);
    }
    *key = hasher_finish(&hasher);
    return true;
}

static void add_remark(Build *build, const char *remark)
{
    char *output = g_strconcat(build->output, *build->output ? "\n" : "", remark, NULL);
    g_free(build->output);
    build->output = output;
}

static bool compile(Slot *slot, const Program *program, char *const *command, const char *folder,
                    Build *build, GError **error)
{
    g_autofree SandboxFile *files = g_new0(SandboxFile, program->files->len + 1);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        files[i] = (SandboxFile){file->name, file->path};
    }
    g_auto(Descriptor) output = capture_open(error);
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = tool_limits,
        .argv = *command ? (const char *const *)command : (const char *const[]){"true", NULL},
        .seed_files = files,
        .collect_dir = folder,
        .stdin_fd = -1,
        .stdout_fd = output,
        .stderr_fd = output,
    };
    SandboxResult result;
    if (output < 0 || !slot_run(slot, &job, &result, error))
        return false;
    build->output = capture_text(output, MOST_COMPILER_OUTPUT_BYTES);
    build->has_succeeded = result.ending == SANDBOX_EXITED && result.exit_code == 0;
    if (result.ending != SANDBOX_EXITED) {
        g_autofree char *ending = job_describe_ending(&result, &job.limits);
        g_autofree char *remark = g_strdup_printf("The compiler %s.", ending);
        add_remark(build, remark);
    }
    return true;
}

static bool compile_into_cache(Slot *slot, const Program *program, char *const *command,
                               const char *entry_dir, Build *build, GError **error)
{
    const Cache *cache = slot->workshop->cache;
    g_autoptr(TemporaryFolder) draft = temporary_folder_new(cache->scratch_dir, error);
    if (!draft)
        return false;
    g_autofree char *folder = g_build_filename(draft, COMPILED_DIR, NULL);
    if (mkdir(folder, 0700) != 0 || chmod(folder, 0755) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, folder);
    if (!compile(slot, program, command, folder, build, error))
        return false;
    if (!build->has_succeeded)
        return true;
    g_autofree char *output = g_build_filename(draft, OUTPUT_FILE, NULL);
    if (!g_file_set_contents_full(output, build->output, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    cache_trim_programs(cache);
    /* If the entry is there by now, another tester on this machine has built the same thing. */
    return rename(draft, entry_dir) == 0 || g_file_test(entry_dir, G_FILE_TEST_IS_DIR) ||
           error_from_errno(error, ERROR_UNAVAILABLE, entry_dir);
}

static bool take_from_cache(const char *entry_dir, Build *build)
{
    g_autofree char *output = g_build_filename(entry_dir, OUTPUT_FILE, NULL);
    build->has_succeeded = g_file_get_contents(output, &build->output, NULL, NULL);
    /* The folder's time says when it was last used. */
    utimensat(AT_FDCWD, entry_dir, NULL, 0);
    return build->has_succeeded;
}

static bool needs_entry(const Language *language)
{
    g_autofree char *command = g_strjoinv(" ", language->run);
    return strstr(command, "{entry}") != NULL;
}

static void find_entry(Build *build, char *const *sources)
{
    g_autoptr(GError) error = NULL;
    build->entry = entry_find(build->language->entry, sources, build->folder, &error);
    build->has_succeeded = build->entry != NULL;
    if (error)
        add_remark(build, error->message);
}

Build *build_program(Slot *slot, const Program *program, GError **error)
{
    const Language *language = language_find(slot->workshop->languages, program->language);
    if (!language) {
        error_set(error, ERROR_UNAVAILABLE, "%s is in no language that is known", program->name);
        return NULL;
    }
    g_auto(GStrv) sources = list_sources(program, language);
    g_auto(GStrv) command =
        toolchain_command(language->compile, (Placeholders){.sources = sources}, NULL);
    const char *version = toolchain_version(slot, language, error);
    Digest key;
    if (!version || !make_key(program, command, version, &key, error))
        return NULL;

    g_autoptr(WorkshopKey) held = workshop_key_hold(slot->workshop, key.hex);
    g_autofree char *entry_dir =
        g_build_filename(slot->workshop->cache->programs_dir, key.hex, NULL);
    g_autoptr(Build) build = g_new0(Build, 1);
    build->language = language;
    if (!take_from_cache(entry_dir, build) &&
        !compile_into_cache(slot, program, command, entry_dir, build, error))
        return NULL;
    build->folder = g_build_filename(entry_dir, COMPILED_DIR, NULL);
    if (build->has_succeeded && needs_entry(language))
        find_entry(build, sources);
    return g_steal_pointer(&build);
}

GStrv build_command(const Build *build, int64_t memory_kib, char *const *arguments)
{
    Placeholders placeholders = {.entry = build->entry, .memory_kib = memory_kib};
    return toolchain_command(build->language->run, placeholders, arguments);
}
