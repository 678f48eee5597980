#include "console/client/client.h"
#include "console/commands/commands.h"
#include "shared/base/print.h"

static json_t *tester_to_json(const Wire__Tester *tester)
{
    json_t *languages = json_object();
    for (size_t i = 0; i < tester->offer->n_toolchains; i++) {
        const Wire__Toolchain *toolchain = tester->offer->toolchains[i];
        if (!*toolchain->fault)
            json_object_set_new(languages, toolchain->language, json_text(toolchain->version));
    }
    json_t *differences = json_array();
    for (size_t i = 0; i < tester->n_differences; i++)
        json_array_append_new(differences, json_text(tester->differences[i]));
    return json_pack("{so sb so sI sI sI so so sI so sb sb}", "tester", json_text(tester->login),
                     "online", tester->is_online, "address", json_text(tester->address), "slots",
                     (json_int_t)tester->offer->slots, "busy", (json_int_t)tester->n_runs, "judged",
                     (json_int_t)tester->judged_count, "sandbox", json_text(tester->offer->sandbox),
                     "languages", languages, "speed", (json_int_t)tester->offer->speed,
                     "differences", differences, "withdrawn", tester->is_withdrawn, "drained",
                     tester->is_drained);
}

static void print_tester(const Wire__Tester *tester)
{
    const Wire__Offer *offer = tester->offer;
    print_result("%s at %s: %s%s, %zu of %u slots busy, %u judged (%s)", tester->login,
                 tester->address, tester->is_online ? "online" : "SILENT",
                 tester->is_drained ? ", drained" : "", tester->n_runs, offer->slots,
                 tester->judged_count, offer->sandbox);
    for (size_t i = 0; i < tester->n_differences; i++)
        print_result("  ! %s", tester->differences[i]);
    for (size_t i = 0; i < offer->n_toolchains; i++) {
        const Wire__Toolchain *toolchain = offer->toolchains[i];
        print_result("  %c %-10s %s", *toolchain->fault ? '-' : '+', toolchain->language,
                     *toolchain->fault ? toolchain->fault : toolchain->version);
    }
}

static bool run_testers(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    const Wire__Health *health = client->model->health;

    json_t *list = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "testers", list);
    for (size_t i = 0; i < health->n_testers; i++) {
        if (list)
            json_array_append_new(list, tester_to_json(health->testers[i]));
        else
            print_tester(health->testers[i]);
    }
    for (size_t i = 0; i < health->n_alerts; i++)
        print_note("warning: %s", health->alerts[i]->text);
    if (!list && health->n_testers == 0)
        print_note("No tester has joined. See lan-setup.md.");
    return true;
}

const Command testers_command = {
    .name = "jury testers",
    .summary = "List the testers and their languages",
    .example = "agon jury testers",
    .has_json = true,
    .run = run_testers,
};
