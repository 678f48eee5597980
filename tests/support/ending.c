#include "tests/support/ending.h"

#include <inttypes.h>

void rig_end_contest(Rig *rig)
{
    assert_status(agon(rig, "admin", "jury", "pause"), 0);
    Client *client = rig_connect(rig, "admin");
    assert_true(client_look(client, LOOK_AT_CONTEST, NULL));
    const Wire__Contest *contest = client->model->contest;
    g_autofree char *nearly_all =
        g_strdup_printf("%" PRId64 "ms", contest->duration_ms - contest->now_contest_ms - 1);
    assert_status(agon(rig, "admin", "jury", "extend", "--less", nearly_all), 0);
    assert_status(agon(rig, "admin", "jury", "resume"), 0);
}
