#include "console/doctor/checks.h"

#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/units.h"
#include "shared/wire/link.h"

#include <string.h>

#define INSTALL_CURE                                                                          \
    "install all of Agon's programs from one build, or copy the kit again and run `chmod +x " \
    "bin/agon*`"

static bool sibling_matches(const DoctorRun *visit, const char *program)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = child_output((const char *[]){program, "--version", NULL}, &error);
    if (version && strcmp(g_strchomp(version), "agon " AGON_VERSION) == 0)
        return true;
    checkup_ails(visit->checkup, AILMENT_FAULT, "Programs", INSTALL_CURE,
                 "this is agon " AGON_VERSION ", but %s %s %s", program,
                 version ? "is" : "does not run:", version ? version : error->message);
    return false;
}

void check_versions(const DoctorRun *visit)
{
    if ((visit->machine < MACHINE_TESTER || sibling_matches(visit, "agon-tester")) &&
        (visit->machine < MACHINE_JURY || sibling_matches(visit, "agon-broker")))
        checkup_ok(visit->checkup, "Programs", "Agon " AGON_VERSION);
}

void check_judging(const DoctorRun *visit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *output = child_output(
        (const char *[]){"agon-tester", "examine", "--json", "--", visit->contest, NULL}, &error);
    json_auto_t *report = output ? json_loads(output, 0, NULL) : NULL;
    if (json_array_extend(visit->checkup, json_object_get(report, "checks")) != 0)
        checkup_ails(visit->checkup, AILMENT_FAULT, "Judging",
                     "mend what agon-tester has named, or else " INSTALL_CURE,
                     "agon-tester could not try the sandbox: %s",
                     error ? error->message : "it gave no report");
}

static Identity *find_identity(const DoctorRun *visit, GError **error)
{
    static const IdentityKind kinds[] = {[MACHINE_LAB] = IDENTITY_PERSON,
                                         [MACHINE_TESTER] = IDENTITY_TESTER,
                                         [MACHINE_JURY] = IDENTITY_JURY};
    if (visit->machine != MACHINE_JURY || !visit->contest)
        return identity_find(kinds[visit->machine], error);
    g_autofree char *path = g_build_filename(visit->contest, "state", "connect", NULL);
    return identity_new(path, error);
}

/* Errors of the link and of the connect file end with their cure. */
static void report_trouble(const DoctorRun *visit, const GError *error, const char *usual_cure)
{
    const char *cure = strstr(error->message, "; ");
    int length = (int)(cure ? (size_t)(cure - error->message) : strlen(error->message));
    /* The jury's machine is checked before it serves. */
    bool is_early = visit->machine == MACHINE_JURY && error_kind(error) != ERROR_REFUSED;
    checkup_ails(visit->checkup, is_early ? AILMENT_WARNING : AILMENT_FAULT, "Broker",
                 cure ? cure + strlen("; ") : usual_cure, "%.*s", length, error->message);
}

/* Only the holder of the connect file's key can refuse a stranger, so that needs no login. */
static void call_broker(const DoctorRun *visit, Identity *identity)
{
    if (!identity->has_keys)
        identity->keys = key_pair_random();
    g_autoptr(Link) link = link_new(identity, (LinkHandlers){0}, NULL);
    g_autoptr(GError) error = NULL;
    if (link_await_online(link, &error))
        checkup_ok(visit->checkup, "Broker", "admits %s, and speaks this version's protocol",
                   link_welcome(link)->login);
    else if (link_state(link) == LINK_REFUSED && !identity->has_keys)
        checkup_ok(visit->checkup, "Broker",
                   "answers with the key in %s; after a login, versions are compared too",
                   identity->connect_path);
    else
        report_trouble(visit, error,
                       "use the login on the slip, after `agon logout`; and the broker's version "
                       "of Agon, from a fresh kit");
}

void check_broker(const DoctorRun *visit)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Identity) identity = find_identity(visit, &error);
    if (identity)
        call_broker(visit, identity);
    else if (visit->machine == MACHINE_JURY)
        checkup_ails(visit->checkup, AILMENT_WARNING, "Broker",
                     "run `agon serve DIR`, and then `agon doctor --contest DIR`",
                     "there is no connect file to try");
    else
        report_trouble(visit, error, "copy the kit again, or state/connect to /etc/agon/connect");
}
