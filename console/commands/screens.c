/* The commands that open a screen, or end a login. */
#include "console/client/spool.h"
#include "console/client/state_dir.h"
#include "console/commands/commands.h"
#include "console/commands/screen_host.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/translation.h"

static bool run_screens(Invocation *invocation, GError **error)
{
    IdentityKind kind = *invocation->name ? IDENTITY_JURY : IDENTITY_CONTESTANT;
    g_autoptr(Identity) identity = identity_find(kind, error);
    g_autofree char *state_root = state_dir_default_root();
    return identity && screens_run(&(Seat){.identity = identity}, 1, state_root, error);
}

const Command console_command = {
    .name = "",
    .usage = N_("[COMMAND]"),
    .about = N_("Agon runs programming contests in terminals. With no command, it opens the "
                "contestant's\nconsole. AGON_CONNECT, AGON_LOGIN and AGON_PASSWORD replace what is "
                "saved or asked for."),
    .example = "agon demo",
    .run = run_screens,
};

const Command dashboard_command = {
    .name = "jury",
    .summary = "Open the jury's dashboard",
    .example = "AGON_CONNECT=my-contest/state/connect AGON_LOGIN=admin agon jury",
    .run = run_screens,
};

static bool run_logout(Invocation *invocation, GError **error)
{
    g_autofree char *state_root = state_dir_default_root();
    unsigned waiting = spools_count_waiting(state_root);
    if (waiting && !invocation_has(invocation, "force"))
        return error_set(
            error, ERROR_REFUSED,
            ngettext(
                "%u run is not received yet; open agon to send it, or add --force to drop it",
                "%u runs are not received yet; open agon to send them, or add --force to drop them",
                waiting),
            waiting);
    state_dir_log_out(state_root);
    print_note(_("Logged out."));
    return true;
}

const Command logout_command = {
    .name = "logout",
    .summary = N_("Forget the login, and all that this machine keeps for it"),
    .options = (const Option[]){{"force", NULL, N_("Even if runs are waiting to be sent")}, {0}},
    .example = "agon logout",
    .run = run_logout,
};
