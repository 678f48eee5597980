/* A tester that runs nothing and accepts every test, before a crowd that watches the standings. */
#pragma once

#include "tests/bench/peers.h"

typedef struct {
    Crowd crowd; /* The caller clears it. */
    Client *puppet;
    guint next_team;
} Stage;

Stage stage_open(Rig *rig, unsigned team_count);

/* The next team of the crowd solves problem A, which changes its row. Gives the milliseconds from
 * the tester's last report until the whole crowd has heard. */
double stage_tell_verdict(Stage *stage);
