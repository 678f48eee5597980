/* A slot's life in a contest: pull a lease, fetch what it needs, judge, report, and again. */
#pragma once

#include "tester/node/fetcher.h"

/* Returns when the relay is closed. */
void worker_run(Slot *slot, Relay *relay, Fetcher *fetcher);
