#include "tester/compile/compiler.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/package/programs.h"
#include "tester/compile/assembly.h"
#include "tester/compile/diagnostics.h"
#include "tester/compile/entry.h"
#include "tester/compile/sources.h"
#include "tester/slots/job.h"

#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static void add_line(char **text, const char *line)
{
    g_autofree char *said = *text;
    *text = text_is_empty(said) ? g_strdup(line) : g_strconcat(said, "\n", line, NULL);
}

/* Makes the build a compile error, with a line after what the compiler said. */
G_GNUC_PRINTF(2, 3) static void reject(Build *build, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_defuse(reason, -1, TEXT_ONE_LINE);
    add_line(&build->output, line);
    add_line(&build->team_output, line);
    build->has_succeeded = false;
}

static bool mentions_entry(char **command)
{
    g_autofree char *text = g_strjoinv(" ", command);
    return strstr(text, "{entry}") != NULL;
}

static void find_entry(Build *build, const Sources *sources)
{
    if (!mentions_entry(build->language->compile) && !mentions_entry(build->language->run))
        return;
    g_autoptr(GError) error = NULL;
    build->entry = entry_find(build->language->entry, sources, build->folder, &error);
    if (error)
        reject(build, "%s", error->message);
}

static SandboxLimits limits_of(const Language *language)
{
    SandboxLimits limits = tool_limits;
    if (language->compile_cpu_ms)
        limits.cpu_ms = language->compile_cpu_ms;
    if (language->compile_memory_kib)
        limits.memory_kib = language->compile_memory_kib;
    return limits;
}

static GStrv make_command(const Compilation *compilation, const Sources *sources,
                          const Build *build)
{
    const Language *language = build->language;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)language->compile);
    if (!language->compile[0])
        g_strv_builder_add(builder, "true");
    if (compilation->refuses_assembly && language->syntax == SYNTAX_C)
        g_strv_builder_add(builder, ASSEMBLY_C_FLAG);
    if (compilation->speed_up_dir)
        g_strv_builder_addv(builder, (const char **)language->speed_up_flags);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    Placeholders placeholders = {sources->names, build->entry, limits_of(language).memory_kib};
    return toolchain_command(build->toolchain, command, placeholders, NULL);
}

static bool run_command(Slot *slot, const Compilation *compilation, const Sources *sources,
                        Build *build, SandboxResult *result, GError **error)
{
    folder_remove(build->folder);
    if (mkdir(build->folder, 0700) != 0 || chmod(build->folder, 0755) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, build->folder);
    g_autofree SandboxFile *files = g_new0(SandboxFile, sources->files->len + 1);
    for (guint i = 0; i < sources->files->len; i++) {
        const Asset *file = sources->files->pdata[i];
        bool is_replaced =
            compilation->speed_up_dir && g_strcmp0(file->path, compilation->plain_path) == 0;
        files[i] = (SandboxFile){file->name, is_replaced ? compilation->quick_path : file->path};
    }
    g_auto(GStrv) command = make_command(compilation, sources, build);
    SandboxJob job = {
        .limits = limits_of(build->language),
        .argv = (const char *const *)command,
        .program_dir = compilation->speed_up_dir,
        .seed_files = files,
        .collect_dir = build->folder,
    };
    g_free(build->output);
    g_autofree char *output = toolchain_run(slot, build->toolchain, job, result, error);
    build->output = output ? sources_unveil(sources, output) : NULL;
    return build->output != NULL;
}

/* The sandbox does not see a signal end a compiler's child, but gcc tells. */
static bool was_killed(const SandboxResult *result, const char *output)
{
    return job_was_killed(result) ||
           (result->ending == SANDBOX_EXITED && result->exit_code != 0 &&
            g_regex_match_simple("^[-+.\\w]+: fatal error: (Killed signal terminated program|ld "
                                 "terminated with signal 9 )",
                                 output, G_REGEX_RAW | G_REGEX_MULTILINE, 0));
}

static bool has_timed_out(const SandboxResult *result)
{
    return result->ending == SANDBOX_CPU_LIMIT || result->ending == SANDBOX_WALL_LIMIT;
}

/* A source is at fault for the time that it takes only where the language's probe compiles in time.
 * The probe that the tester passed at its start may have come from the cache. */
static bool check_speed(Slot *slot, const Compilation *compilation, const Build *build,
                        GError **error)
{
    const char *scratch_dir = compilation->scratch_dir;
    Language limited = *build->language;
    const Language *language = &limited;
    if (!*language->probe_file)
        return true;
    /* A contest's limit that is too short for the library does not excuse a source without it. */
    g_autofree char *header = programs_search(compilation->program, "(include)");
    if (language->syntax == SYNTAX_C && !header)
        limited.compile_cpu_ms = 0;
    g_autoptr(Program) probe = program_new(language->probe_file);
    Asset *file = asset_from_bytes(language->probe_file, language->probe_source,
                                   strlen(language->probe_source), error);
    if (!file)
        return false;
    g_ptr_array_add(probe->files, file);
    g_autoptr(Sources) sources = sources_prepare(probe, NULL, language, scratch_dir, error);
    if (!sources)
        return false;
    g_autoptr(Build) plain = g_new(Build, 1);
    *plain = (Build){.language = language,
                     .toolchain = build->toolchain,
                     .folder = g_build_filename(scratch_dir, "probe", NULL),
                     .entry = g_strdup(sources->names[0])};
    SandboxResult result = {0};
    if (!run_command(slot, &(Compilation){.program = probe}, sources, plain, &result, error))
        return false;
    return !has_timed_out(&result) ||
           error_set(error, ERROR_UNAVAILABLE,
                     "this machine is too slow to compile even the probe of %s in %s; use a faster "
                     "one, or stop its other programs",
                     language->name, format_seconds(limits_of(language).cpu_ms).text);
}

static bool compile(Slot *slot, Compilation compilation, const Sources *sources, Build *build,
                    GError **error)
{
    SandboxResult result = {0};
    if (!run_command(slot, &compilation, sources, build, &result, error))
        return false;
    if (was_killed(&result, build->output))
        return error_set(error, ERROR_UNAVAILABLE,
                         "the compiler was killed; this machine may be out of memory");
    if (has_timed_out(&result) && !check_speed(slot, &compilation, build, error))
        return false;
    bool has_ended_itself = result.ending == SANDBOX_EXITED || result.ending == SANDBOX_SIGNALED;
    bool has_succeeded = result.ending == SANDBOX_EXITED && result.exit_code == 0;
    /* Only the plain compiler may find fault with a source. A speed-up may cost memory. */
    bool is_worth_repeating = has_ended_itself || result.ending == SANDBOX_MEMORY_LIMIT;
    if (!has_succeeded && is_worth_repeating && compilation.speed_up_dir) {
        compilation.speed_up_dir = NULL;
        return compile(slot, compilation, sources, build, error);
    }
    build->has_succeeded = has_succeeded;
    build->team_output = diagnostics_for_team(build->output, sources, slot->pool->languages, error);
    if (!build->team_output)
        return false;
    /* The sandbox does not see that signal end a compiler's child, but the compiler tells. */
    if (!has_succeeded && has_ended_itself && strstr(build->output, sigdescr_np(SIGXFSZ)))
        result.ending = SANDBOX_OUTPUT_LIMIT;
    if (result.ending != SANDBOX_EXITED) {
        SandboxLimits limits = limits_of(build->language);
        g_autofree char *ending = job_describe_ending(&result, &limits);
        reject(build, "The compiler %s.", ending);
    }
    return true;
}

static bool refuse_assembly(const SlotPool *pool, const Sources *sources, Build *build,
                            const GPtrArray *paths, GError **error)
{
    Syntax syntax = build->language->syntax;
    bool has_looked = false;
    for (guint i = 0; i < paths->len && build->has_succeeded; i++) {
        const char *name = (const char *)paths->pdata[i] + strlen(build->folder) + 1;
        g_autoptr(GBytes) content = file_read(paths->pdata[i], tool_limits.folder_bytes, error);
        if (!content)
            return false;
        if (!assembly_may_be_in(syntax, name, content))
            continue;
        has_looked = true;
        g_autofree char *place = assembly_find(pool, syntax, name, content);
        g_autofree char *true_place = place ? sources_unveil(sources, place) : NULL;
        if (place)
            reject(build, "%s: inline assembly is not allowed in this contest.", true_place);
    }
    return has_looked || !build->has_succeeded ||
           error_set(error, ERROR_UNAVAILABLE,
                     "refuse_assembly needs a compile command that takes " ASSEMBLY_C_FLAG
                     " at its end; change that of %s",
                     build->language->id);
}

static bool matches_any(const char *path, char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, strrchr(path, '/') + 1, 0) == 0)
            return true;
    return false;
}

static bool is_data(const Compilation *compilation, const char *name)
{
    return compilation->data_prefix && g_str_has_prefix(name, compilation->data_prefix);
}

/* A run can read all that is left, and the sources may include the jury's. */
static bool drop_unneeded(const Compilation *compilation, Build *build, const GPtrArray *paths,
                          GError **error)
{
    bool is_any_kept = false;
    for (guint i = 0; i < paths->len; i++) {
        if (is_data(compilation, (const char *)paths->pdata[i] + strlen(build->folder) + 1))
            continue;
        if (matches_any(paths->pdata[i], build->language->keep))
            is_any_kept = true;
        else if (unlink(paths->pdata[i]) != 0)
            return error_from_errno(error, ERROR_UNAVAILABLE, paths->pdata[i]);
    }
    if (!is_any_kept)
        reject(build, "The compiler made no program of these files.");
    return true;
}

static Sources *gather_sources(const Compilation *compilation, const Language *language,
                               GError **error)
{
    g_autoptr(Program) code = program_new(compilation->program->name);
    g_autoptr(GPtrArray) data = asset_list_new();
    for (guint i = 0; i < compilation->program->files->len; i++) {
        const Asset *file = compilation->program->files->pdata[i];
        g_ptr_array_add(is_data(compilation, file->name) ? data : code->files,
                        asset_copy(file, file->name));
    }
    Sources *sources =
        sources_prepare(code, compilation->include, language, compilation->scratch_dir, error);
    if (sources)
        g_ptr_array_extend_and_steal(sources->files, g_steal_pointer(&data));
    return sources;
}

bool compiler_run(Slot *slot, const Compilation *compilation, Build *build, GError **error)
{
    const Language *language = build->language;
    g_autoptr(Sources) sources = gather_sources(compilation, language, error);
    if (!sources)
        return false;
    build->has_succeeded = true;
    if (language->entry == ENTRY_FILE)
        find_entry(build, sources);
    if (compilation->include && language->syntax == SYNTAX_C && !build->entry &&
        !sources_veil(sources, compilation->include, language, slot->pool->languages, error))
        return false;
    if (build->has_succeeded && !compile(slot, *compilation, sources, build, error))
        return false;
    if (build->has_succeeded && language->entry != ENTRY_FILE)
        find_entry(build, sources);
    g_autoptr(GPtrArray) paths = cache_list_files(build->folder);
    if (compilation->refuses_assembly && !refuse_assembly(slot->pool, sources, build, paths, error))
        return false;
    return !build->has_succeeded || !language->keep[0] ||
           drop_unneeded(compilation, build, paths, error);
}
