#include "console/client/actions.h"
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "shared/base/print.h"

static bool run_reload(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    bool is_preview = invocation_has(invocation, "preview");
    g_autoptr(Wire__Reply) reply = listing_call(
        invocation, is_preview ? action_preview_reload(arena) : action_reload(arena), error);
    if (!reply)
        return false;
    const Wire__Preview *outcome = reply->preview;
    listing_tell(
        invocation,
        json_pack("{sb so so}", "preview", is_preview, "changes", json_text(outcome->effect),
                  "moves", moves_to_json(outcome->moves, outcome->n_moves, AS_DONE)),
        "%s%s", is_preview ? "Nothing has changed. Without --preview:\n" : "", outcome->effect);
    return true;
}

const Command reload_command = {
    .name = "jury reload",
    .summary = "Read the contest's folder again",
    .about = "Makes the broker read its folder again: settings, teams and problems. It names each\n"
             "difference, and each rank that moves. Passwords and runs are kept. If the files have "
             "a\nmistake, nothing changes.",
    .example = "agon jury reload --preview",
    .options = (const Option[]){PREVIEW_OPTION, {0}},
    .has_json = true,
    .run = run_reload,
};
