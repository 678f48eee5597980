#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
#include "shared/base/print.h"

static bool run_reload(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open(invocation, error);
    g_autoptr(Wire__Reply) reply =
        client ? link_call(client->link, action_reload(client->arena), error) : NULL;
    if (reply && invocation->json)
        json_object_set_new(invocation->json, "changes", json_text(reply->explanation));
    else if (reply)
        print_result("%s", reply->explanation);
    return reply != NULL;
}

const Command reload_command = {
    .name = "jury reload",
    .summary = "Read the contest's folder again",
    .about = "Makes the broker read its folder again: settings, teams and problems. Passwords and "
             "runs\nare kept. If the files have a mistake, nothing changes.",
    .example = "agon jury reload",
    .has_json = true,
    .run = run_reload,
};
