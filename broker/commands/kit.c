#include "broker/commands/commands.h"
#include "broker/export/own_files.h"
#include "broker/folder/contest_folder.h"
#include "broker/handouts/bundle.h"
#include "broker/handouts/compilers.h"
#include "broker/net/port.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/problem/language.h"
#include "shared/wire/connect_file.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define DEFAULT_OUTPUT "agon-kit"

#define README                                                                                  \
    "Copy this folder anywhere on a Linux machine (%s, glibc %s or later). It needs no root,\n" \
    "and holds no secret. In the copy:\n\n"                                                     \
    "  chmod +x bin/agon*     # a USB stick may have dropped this\n"                            \
    "  bin/agon doctor        # checks the machine, and its way to the broker\n"                \
    "  %s\n"

/* A contest that was never served gets its key now, and keeps it. */
static ConnectFile *load_or_make_connect(const char *contest, GError **error)
{
    g_autofree char *path = g_build_filename(contest, "state", "connect", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return connect_file_load(path, error);
    g_autoptr(ContestFolder) contest_folder = contest_folder_open(contest, error);
    if (!contest_folder)
        return NULL;
    ConnectFile *connect = g_new0(ConnectFile, 1);
    connect->addresses = g_strsplit("127.0.0.1:7450", " ", -1);
    connect->broker_key = contest_folder->keys.public;
    return connect;
}

/* What the organiser names; else the broker's, unless those would lead a lab machine to itself. */
static GStrv choose_addresses(const Invocation *invocation, GStrv served, GError **error)
{
    g_autoptr(GPtrArray) named = invocation_values(invocation, "address");
    for (guint i = 0; i < named->len; i++)
        if (!g_regex_match_simple("^[^\\s,;]+:\\d{1,5}$", named->pdata[i], 0, 0)) {
            error_set(error, ERROR_INPUT, "--address is \"%s\"; write it like 10.0.0.1:7450",
                      (char *)named->pdata[i]);
            return NULL;
        }
    g_ptr_array_add(named, NULL);
    if (named->pdata[0])
        return g_strdupv((char **)named->pdata);
    const char *port = strrchr(served[0], ':');
    if (!port || !g_str_has_prefix(served[0], "127."))
        return g_strdupv(served);
    print_note("The kit has this machine's addresses. Serve with --listen 0.0.0.0%s", port);
    return port_lan_addresses(port);
}

/* An earlier kit is replaced, but for the packages that were gathered into it. */
static bool clear_place(const char *output, GError **error)
{
    g_auto(GStrv) present = folder_list(output, NULL);
    g_autofree char *sign = g_build_filename(output, "lab", "README.txt", NULL);
    g_autofree char *readme = NULL;
    bool is_kit =
        g_file_get_contents(sign, &readme, NULL, NULL) && strstr(readme, "bin/agon doctor");
    if (present && present[0] && !is_kit)
        return error_set(error, ERROR_INPUT,
                         "%s holds something else than a kit; name a new folder with --output",
                         output);
    static const char *const parts[] = {"lab/bin",    "lab/lib",    "lab/share",
                                        "tester/bin", "tester/lib", "tester/share"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(output, parts[i], NULL);
        folder_remove(path);
    }
    return g_mkdir_with_parents(output, 0755) == 0 ||
           error_from_errno(error, ERROR_UNAVAILABLE, output);
}

static bool write_common(const char *root, const ConnectFile *connect, const char *last_step,
                         GError **error)
{
    struct utsname machine;
    uname(&machine);
    g_autofree char *readme =
        g_strdup_printf(README, machine.machine, gnu_get_libc_version(), last_step);
    g_autofree char *connect_path = g_build_filename(root, "bin", "connect", NULL);
    return bundle_add_text(root, "README.txt", readme, error) &&
           bundle_add_program(root, "agon", error) &&
           connect_file_save(connect, connect_path, error) &&
           (chmod(connect_path, 0644) == 0 ||
            error_from_errno(error, ERROR_UNAVAILABLE, connect_path));
}

static bool write_lab(const char *root, const ConnectFile *connect, GError **error)
{
    return write_common(root, connect, "bin/agon               # the console", error) &&
           bundle_add_terminals(root, error) && bundle_add_installed(root, "share/locale", error);
}

/* So that `agon doctor` knows which languages to insist on, and how the contest changes them. */
static bool write_languages(const char *root, const char *contest, const GPtrArray *needed,
                            GError **error)
{
    g_autoptr(GString) settings = g_string_new("name: A kit\nlanguages:\n");
    for (guint i = 0; i < needed->len; i++)
        g_string_append_printf(settings, "  - \"%s\"\n", ((const Language *)needed->pdata[i])->id);
    g_autofree char *changes = g_build_filename(contest, "languages.yaml", NULL);
    return bundle_add_installed(root, "share/agon/languages.yaml", error) &&
           bundle_add_text(root, "share/agon/kit/contest.yaml", settings->str, error) &&
           (!g_file_test(changes, G_FILE_TEST_EXISTS) ||
            bundle_add(root, "share/agon/kit/languages.yaml", changes, error));
}

static bool write_tester(const char *root, const ConnectFile *connect, GError **error)
{
    g_autofree char *script = installed_data("packaging/tester/debs.sh");
    return write_common(root, connect,
                        "bin/agon tester        # after installing what compilers.txt lists",
                        error) &&
           bundle_add_program(root, "agon-tester", error) &&
           bundle_add_program(root, "agon-sandbox", error) &&
           bundle_add(root, "debs.sh", script, error) &&
           bundle_add_installed(root, "share/agon/packaging/tester", error);
}

static json_t *words_to_json(char *const *words)
{
    json_t *list = json_array();
    for (; *words; words++)
        json_array_append_new(list, json_text(*words));
    return list;
}

static bool write_kit(Invocation *invocation, const char *output, const ContestFiles *folder,
                      const ConnectFile *connect, GError **error)
{
    g_autofree char *lab = g_build_filename(output, "lab", NULL);
    g_autofree char *tester = g_build_filename(output, "tester", NULL);
    g_autoptr(GPtrArray) needed = compilers_needed(folder);
    g_autofree char *instructions = compilers_instructions(folder);
    if (!own_files_check_output(invocation->arguments[0], output, error) ||
        !clear_place(output, error) || !write_lab(lab, connect, error) ||
        !write_tester(tester, connect, error) ||
        !write_languages(tester, invocation->arguments[0], needed, error) ||
        !bundle_add_text(tester, "compilers.txt", instructions, error))
        return false;
    g_auto(GStrv) packages = compilers_packages(needed);
    g_autofree char *addresses = g_strjoinv(" ", connect->addresses);
    if (invocation->json)
        json_object_update_new(invocation->json, json_pack("{so so so so}", "lab", json_text(lab),
                                                           "tester", json_text(tester), "addresses",
                                                           words_to_json(connect->addresses),
                                                           "packages", words_to_json(packages)));
    else
        print_result("For lab machines  %s\nFor testers       %s\nThe broker is at  %s\n\n%s", lab,
                     tester, addresses, g_strchomp(instructions));
    return true;
}

static bool run_kit(Invocation *invocation, GError **error)
{
    const char *output = invocation_option(invocation, "output");
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) folder = contest_files_load(invocation->arguments[0], findings);
    if (findings->error_count)
        return findings_report(findings, error);
    g_autoptr(ConnectFile) connect = load_or_make_connect(invocation->arguments[0], error);
    if (!connect)
        return false;
    g_auto(GStrv) served = connect->addresses;
    connect->addresses = choose_addresses(invocation, served, error);
    return connect->addresses &&
           write_kit(invocation, text_is_empty(output) ? DEFAULT_OUTPUT : output, folder, connect,
                     error);
}

const Command kit_command = {
    .name = "kit",
    .usage = "DIR",
    .about = "Writes two folders for the contest in DIR: lab/ for contestants' machines, and "
             "tester/.\nEach has the programs, their libraries and the connect file, and no secret "
             "or problem.\nIt runs from any path, without root. Also lists the compilers that "
             "testers need.",
    .example = "agon kit my-contest --output /media/stick/agon-kit",
    .options =
        (const Option[]){
            {"output", "FOLDER", "Where to write (default: " DEFAULT_OUTPUT ")"},
            {"address", "HOST:PORT",
             "Where the broker will be, if not where it is now; repeatable"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_kit,
};
