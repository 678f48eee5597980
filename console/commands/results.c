/* Runs and standings from a shell. */
#include "console/client/client.h"
#include "console/commands/commands.h"
#include "console/commands/reports.h"
#include "shared/base/print.h"
#include "shared/base/translation.h"
#include "shared/wire/board_report.h"

static bool run_runs(Invocation *invocation, GError **error)
{
    g_autofree char *words = filter_join(invocation->arguments);
    g_autoptr(Filter) filter = filter_parse(words, error);
    g_autoptr(Client) client = filter ? client_open(invocation, error) : NULL;
    if (!client || !client_look_at_runs(client, words, error))
        return false;
    const GPtrArray *runs = client->model->runs;

    if (invocation->json) {
        json_t *list = json_array();
        for (guint i = 0; i < runs->len; i++)
            json_array_append_new(list, run_to_json(runs->pdata[i]));
        json_object_set_new(invocation->json, "runs", list);
    } else if (runs->len) {
        print_runs(client->model, runs);
    } else {
        print_note(*words ? _("No run matches.") : _("No runs yet."));
    }
    return true;
}

const Command runs_command = {
    .name = "runs",
    .usage = "[FILTER…]",
    .summary = N_("List your runs; for the jury, everyone's"),
    .about = "Lists your runs; for the jury, everyone's.\n\n" FILTER_HELP,
    .example = "agon runs problem:A,B verdict:rejected",
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_runs,
};

static bool run_standings(Invocation *invocation, GError **error)
{
    if (invocation_has(invocation, "contest") || invocation_has(invocation, "history"))
        return invocation_hand_over(invocation, "agon-broker", error);
    LookFlags view = invocation_has(invocation, "public") ? LOOK_AS_PUBLIC : 0;
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_STANDINGS | view, error);
    return client &&
           board_report(client->model->contest, client->model->standings, invocation, error);
}

const Command standings_command = STANDINGS_COMMAND(run_standings);
