#include "tester/toolchain.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "tester/job.h"

#include <inttypes.h>
#include <string.h>

static void add_word(GStrvBuilder *words, const char *pattern, Placeholders placeholders)
{
    g_autofree char *memory_mib = g_strdup_printf("%" PRId64, placeholders.memory_kib / KIB);
    g_autoptr(GString) word = g_string_new(pattern);
    g_string_replace(word, "{program}", SANDBOX_PROGRAM_DIR, 0);
    g_string_replace(word, "{memory_mib}", memory_mib, 0);
    /* Last, so that a file's name is never taken for a placeholder. */
    g_string_replace(word, "{entry}", placeholders.entry ? placeholders.entry : "", 0);
    g_strv_builder_add(words, word->str);
}

GStrv toolchain_command(char *const *command, Placeholders placeholders, char *const *arguments)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; *command; command++) {
        if (strcmp(*command, "{sources}") != 0)
            add_word(words, *command, placeholders);
        else if (placeholders.sources)
            g_strv_builder_addv(words, (const char **)placeholders.sources);
    }
    if (arguments)
        g_strv_builder_addv(words, (const char **)arguments);
    return g_strv_builder_end(words);
}

static char *ask_version(Slot *slot, const Language *language, GError **error)
{
    if (!language->version[0])
        return g_strdup("");
    g_auto(Descriptor) output = capture_open(error);
    SandboxJob job = {
        .profile = SANDBOX_PROFILE_TOOL,
        .limits = tool_limits,
        .argv = (const char *const *)language->version,
        .stdin_fd = -1,
        .stdout_fd = output,
        .stderr_fd = output,
    };
    SandboxResult result;
    if (output < 0 || !slot_run(slot, &job, &result, error))
        return NULL;
    g_autofree char *text = capture_text(output, MOST_MESSAGE_BYTES);
    if (result.ending == SANDBOX_EXITED && result.exit_code == 0)
        return g_strndup(text, strcspn(text, "\n"));
    g_autofree char *ending = job_describe_ending(&result, &job.limits);
    error_set(error, ERROR_UNAVAILABLE, "%s %s: %s", job.argv[0], ending, text);
    return NULL;
}

const char *toolchain_version(Slot *slot, const Language *language, GError **error)
{
    Workshop *workshop = slot->workshop;
    g_autoptr(WorkshopKey) key = workshop_key_hold(workshop, "versions");
    char *version = g_hash_table_lookup(workshop->versions, language);
    if (!version && (version = ask_version(slot, language, error)))
        g_hash_table_insert(workshop->versions, (void *)language, version);
    if (!version)
        g_prefix_error(error, "%s is not installed here: ", language->name);
    return version;
}
