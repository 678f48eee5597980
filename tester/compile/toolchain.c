#include "tester/compile/toolchain.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/slots/job.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* They come before our own PATH, which often starts with a version manager's stand-ins. */
#define SYSTEM_FOLDERS "/usr/local/bin:/usr/bin:/bin"

static GStrv expand_patterns(char *const *patterns)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (; *patterns; patterns++) {
        glob_t matches;
        if (glob(*patterns, GLOB_TILDE_CHECK, NULL, &matches) == 0)
            g_strv_builder_addv(paths, (const char **)matches.gl_pathv);
        globfree(&matches);
    }
    return g_strv_builder_end(paths);
}

static char *find_program(const char *search_path, const char *name)
{
    if (strchr(name, '/'))
        return *name == '/' ? g_strdup(name) : NULL;
    g_auto(GStrv) folders = g_strsplit(search_path, ":", -1);
    for (size_t i = 0; folders[i]; i++) {
        g_autofree char *path = g_build_filename(folders[i], name, NULL);
        if (*folders[i] == '/' && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* The first word, or the one after `env NAME=VALUE…`. */
static size_t program_index(char *const *command)
{
    if (g_strcmp0(command[0], "env") != 0)
        return 0;
    size_t index = 1;
    while (command[index] && strchr(command[index], '='))
        index++;
    return index;
}

/* Such as /opt, a home folder or ~/.local, where a bin folder lies among unrelated things. */
static bool is_common_ground(const char *folder)
{
    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    g_autofree char *home_inside = g_strconcat(home ? home : "", "/", NULL);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    return strcmp(parent, "/") == 0 || strcmp(parent, "/home") == 0 ||
           g_str_has_prefix(home_inside, inside) ||
           (g_strcmp0(parent, home) == 0 && folder[strlen(home_inside)] == '.');
}

/* HOME of a program that is really HOME/bin/NAME; else NULL. */
static char *find_home(const char *program)
{
    g_autofree char *real = realpath(program, NULL);
    g_autofree char *folder = real ? g_path_get_dirname(real) : NULL;
    return folder && g_str_has_suffix(folder, "/bin") ? g_path_get_dirname(folder) : NULL;
}

static void add_program(Toolchain *toolchain, const char *program, GStrvBuilder *paths,
                        GString *search_path)
{
    g_autofree char *home = find_home(program);
    if (home && !is_common_ground(home))
        g_strv_builder_add(paths, home);
    g_strv_builder_add(paths, program);
    g_autofree char *folder = g_path_get_dirname(program);
    g_string_append_printf(search_path, "%s:", folder);
    if (!toolchain->home)
        toolchain->home = g_strdup(home ? home : folder);
}

Toolchain *toolchain_find(const Language *language)
{
    g_auto(GStrv) named = expand_patterns(language->look_in);
    g_autofree char *first = g_strjoinv(":", named);
    g_autofree char *everywhere = g_strjoin(":", first, SYSTEM_FOLDERS, g_getenv("PATH"), NULL);
    Toolchain *toolchain = g_new0(Toolchain, 1);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    GString *search_path = g_string_new("");
    char *const *commands[] = {language->version, language->compile, language->run};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *name = commands[i][program_index(commands[i])];
        g_autofree char *program = name ? find_program(everywhere, name) : NULL;
        if (program)
            add_program(toolchain, program, paths, search_path);
    }
    g_auto(GStrv) more_paths = expand_patterns(language->paths);
    g_strv_builder_addv(paths, (const char **)more_paths);
    toolchain->paths = g_strv_builder_end(paths);
    toolchain->search_path = g_string_free(g_string_append(search_path, SYSTEM_FOLDERS), false);
    toolchain->home = toolchain->home ? toolchain->home : g_strdup("");
    return toolchain;
}

void toolchain_free(Toolchain *toolchain)
{
    g_free(toolchain->search_path);
    g_free(toolchain->home);
    g_strfreev(toolchain->paths);
    g_free(toolchain->version);
    g_free(toolchain);
}

Toolchain *toolchain_of(const SlotPool *pool, const Language *language)
{
    return g_hash_table_lookup(pool->toolchains, language->id);
}

/* {memory_mib}, or {memory_mib+32}. */
static void fill_memory(GString *word, int64_t memory_kib)
{
    static const char opening[] = "{memory_mib";
    for (char *start, *end; (start = strstr(word->str, opening)) && (end = strchr(start, '}'));) {
        int32_t more_mib = (int32_t)g_ascii_strtoll(start + strlen(opening), NULL, 10);
        g_autofree char *number = g_strdup_printf("%" PRId64, memory_kib / KIB + more_mib);
        gssize position = start - word->str;
        g_string_insert(g_string_erase(word, position, end + 1 - start), position, number);
    }
}

static char *fill_word(const Toolchain *toolchain, const char *pattern, Placeholders placeholders)
{
    GString *word = g_string_new(pattern);
    fill_memory(word, placeholders.memory_kib);
    g_string_replace(word, "{program}", SANDBOX_PROGRAM_DIR, 0);
    g_string_replace(word, "{toolchain}", toolchain->home, 0);
    /* Last, so that a file's name is never taken for a placeholder. */
    g_string_replace(word, "{entry}", placeholders.entry ? placeholders.entry : "", 0);
    return g_string_free(word, false);
}

GStrv toolchain_command(const Toolchain *toolchain, char *const *command, Placeholders placeholders,
                        char *const *arguments)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; command[i]; i++) {
        g_autofree char *word = fill_word(toolchain, command[i], placeholders);
        g_autofree char *program =
            i == program_index(command) ? find_program(toolchain->search_path, word) : NULL;
        if (strcmp(command[i], "{sources}") != 0)
            g_strv_builder_add(words, program ? program : word);
        else if (placeholders.sources)
            g_strv_builder_addv(words, (const char **)placeholders.sources);
    }
    if (arguments)
        g_strv_builder_addv(words, (const char **)arguments);
    return g_strv_builder_end(words);
}

char *toolchain_run(Slot *slot, const Toolchain *toolchain, SandboxJob job, SandboxResult *result,
                    GError **error)
{
    g_auto(Descriptor) output = capture_open(error);
    g_autofree char *path = g_strconcat("PATH=", toolchain->search_path, NULL);
    job.profile = SANDBOX_PROFILE_TOOL;
    job.envp = (const char *const[]){path, NULL};
    job.stdin_fd = -1;
    job.stdout_fd = job.stderr_fd = output;
    if (output < 0 || !slot_run(slot, &job, result, error))
        return NULL;
    return capture_text(output, MAX_COMPILER_OUTPUT_BYTES);
}

static char *ask_version(Slot *slot, const Toolchain *toolchain, char *const *command,
                         GError **error)
{
    if (!command[0])
        return g_strdup("");
    g_auto(GStrv) words = toolchain_command(toolchain, command, (Placeholders){0}, NULL);
    SandboxJob job = {.limits = tool_limits, .argv = (const char *const *)words};
    SandboxResult result;
    g_autofree char *text = toolchain_run(slot, toolchain, job, &result, error);
    if (!text)
        return NULL;
    if (result.ending == SANDBOX_EXITED && result.exit_code == 0)
        return g_strndup(text, strcspn(text, "\n"));
    g_autofree char *ending = job_describe_ending(&result, &job.limits);
    error_set(error, ERROR_UNAVAILABLE, "%s %s: %s", words[0], ending, text);
    return NULL;
}

const char *toolchain_version(Slot *slot, const Language *language, GError **error)
{
    Toolchain *toolchain = toolchain_of(slot->pool, language);
    g_autoptr(SlotPoolKey) key = slot_pool_key_hold(slot->pool, language->id);
    if (!toolchain->version)
        toolchain->version = ask_version(slot, toolchain, language->version, error);
    if (!toolchain->version)
        g_prefix_error(error, "%s is not installed here: ", language->name);
    return toolchain->version;
}
