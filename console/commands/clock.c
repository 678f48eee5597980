/* The contest's clock from a shell. */
#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
#include "shared/base/print.h"

static bool change_clock(Invocation *invocation, ClockChange change, GError **error)
{
    g_autoptr(Client) client = client_open(error);
    g_autoptr(Wire__Reply) reply =
        client ? link_call(client->link, action_change_clock(client->arena, change), error) : NULL;
    if (!reply || !client_look(client, LOOK_AT_CONTEST, error))
        return false;
    const Wire__Contest *contest = client->model->contest;
    g_autofree char *phase = g_ascii_strdown(phase_words(contest->phase), -1);
    if (invocation->json)
        json_object_update_new(invocation->json,
                               json_pack("{ss sI}", "phase", phase, "contest_time_ms",
                                         (json_int_t)contest->now_contest_ms));
    else
        print_result("%s is %s, with %s left.", contest->name, phase,
                     format_clock(MAX(contest->duration_ms - contest->now_contest_ms, 0)).text);
    return true;
}

static bool run_start(Invocation *invocation, GError **error)
{
    return change_clock(invocation, CLOCK_START, error);
}

static bool run_freeze(Invocation *invocation, GError **error)
{
    return change_clock(invocation, CLOCK_FREEZE, error);
}

static bool run_thaw(Invocation *invocation, GError **error)
{
    return change_clock(invocation, CLOCK_THAW, error);
}

const Command start_command = {
    .name = "jury start",
    .summary = "Start the contest now",
    .example = "agon jury start",
    .has_json = true,
    .run = run_start,
};

const Command freeze_command = {
    .name = "jury freeze",
    .summary = "Freeze the public standings now",
    .example = "agon jury freeze",
    .has_json = true,
    .run = run_freeze,
};

const Command thaw_command = {
    .name = "jury thaw",
    .summary = "Show everyone the true standings",
    .example = "agon jury thaw",
    .has_json = true,
    .run = run_thaw,
};
