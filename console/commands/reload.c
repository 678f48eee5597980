#include "console/actions.h"
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "shared/base/print.h"

static bool run_reload(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply = listing_call(invocation, action_reload(arena), error);
    if (reply)
        listing_tell(invocation, json_pack("{so}", "changes", json_text(reply->explanation)), "%s",
                     reply->explanation);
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
