/* A tester that judges nothing and accepts all, so that the broker alone is timed. */
#pragma once

#include "tests/bench/bench.h"

Client *puppet_connect(Rig *rig);

/* Takes the next run through all but its last test, and gives the report that ends it. */
Wire__Request *puppet_last_report(Client *puppet);
