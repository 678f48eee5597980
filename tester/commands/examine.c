/* The part of `agon doctor` that needs a sandbox. */
#include "shared/base/checkup.h"
#include "shared/base/files.h"
#include "shared/package/contest_files.h"
#include "tester/commands/commands.h"
#include "tester/judging/probe.h"

#define NAMESPACES_CURE                                                                            \
    "on Ubuntu 24.04, copy share/agon/packaging/tester/agon-sandbox.apparmor to /etc/apparmor.d/ " \
    "and run `systemctl reload apparmor`, with Agon in /usr, /usr/local or /opt/agon; elsewhere, " \
    "set the sysctl user.max_user_namespaces above 0, or judge outside the container"
#define LANDLOCK_CURE "use Linux 5.15 or later, with \"landlock\" in its lsm= boot option"

static bool examine_cache(Checkup *checkup)
{
    g_autoptr(GError) error = NULL;
    Cache *cache = cache_open(&error);
    if (cache && cache_check_room(cache, &error))
        checkup_ok(checkup, "Cache", "%s has room", cache->root);
    else
        checkup_ails(checkup, AILMENT_FAULT, "Cache",
                     "make room, or set XDG_CACHE_HOME to a folder of yours on a local disk", "%s",
                     error->message);
    g_clear_pointer(&cache, cache_free);
    return !error;
}

static void examine_layers(Checkup *checkup, SandboxLayers layers)
{
    if (layers == SANDBOX_LAYERS_ALL)
        checkup_ok(checkup, "Sandbox", "namespaces, Landlock and seccomp");
    else if (layers == SANDBOX_LAYER_LANDLOCK)
        checkup_ails(checkup, AILMENT_WARNING, "Sandbox", NAMESPACES_CURE,
                     "Landlock and seccomp, which is enough, but no namespaces");
    else
        checkup_ails(checkup, AILMENT_WARNING, "Sandbox", LANDLOCK_CURE,
                     "namespaces and seccomp, which is enough, but no Landlock");
}

static void examine_language(Checkup *checkup, Slot *slot, const Language *language)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = probe_language(slot, language, &error);
    if (version) {
        checkup_ok(checkup, language->name, "%s", version);
        return;
    }
    g_autofree char *packages = g_strjoinv(" ", language->packages);
    g_autofree char *cure =
        *packages ? g_strdup_printf("apt-get install %s; with no internet, see compilers.txt in "
                                    "the tester's kit",
                                    packages)
                  : g_strdup("install it, or mend its commands in the contest's languages.yaml");
    checkup_ails(checkup, AILMENT_FAULT, language->name, cure, "%s", error->message);
}

static void examine_slot_pool(Checkup *checkup, GPtrArray *languages, const Settings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SlotPool) pool = slot_pool_open(languages, NULL, 1, &error);
    if (!pool) {
        checkup_ails(checkup, AILMENT_FAULT, "Sandbox",
                     "see that agon-sandbox lies beside agon, can be run and may use ptrace, "
                     "and " LANDLOCK_CURE,
                     "%s", error->message);
        return;
    }
    examine_layers(checkup, pool->layers);
    for (guint i = 0; i < languages->len; i++)
        if (language_is_expected(languages->pdata[i], settings->languages))
            examine_language(checkup, pool->slots->pdata[0], languages->pdata[i]);
}

static bool run_examine(Invocation *invocation, GError **error)
{
    g_autofree char *kit = installed_data("kit");
    const char *contest = invocation->arguments[0] ? invocation->arguments[0] : kit;
    g_autofree char *path = g_build_filename(contest, "contest.yaml", NULL);
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(contest, findings);
    bool has_settings = invocation->arguments[0] || g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(Settings) settings = has_settings ? settings_load(path, findings) : settings_new();
    if (findings->error_count)
        return findings_report(findings, error);
    json_auto_t *checkup = json_array();
    if (examine_cache(checkup))
        examine_slot_pool(checkup, languages, settings);
    json_object_set(invocation->json, "checks", checkup);
    return true;
}

const Command examine_command = {
    .name = "examine",
    .usage = "[DIR]",
    .about = "Proves the sandbox, and the languages of the contest in DIR, for `agon doctor`.",
    .example = "agon-tester examine --json",
    .most_arguments = 1,
    .has_json = true,
    .run = run_examine,
};
