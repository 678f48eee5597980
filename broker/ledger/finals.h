/* The full judging that follows a round under `olympiad` rules. It is a rejudge with no author,
 * which the broker starts and applies by itself. */
#pragma once

#include "broker/ledger/rejudges.h"

/* Whether this judging of the run takes the samples only. The rejudge may be NULL. */
bool finals_spare(const Ledger *ledger, const Run *run, const Rejudge *rejudge);

/* The runs that count and have yet to be judged in full, oldest first, on loan. */
GPtrArray *finals_waiting(const Ledger *ledger);

/* Starts the full judging when it is due, and gives it for scheduling; else NULL. */
Rejudge *finals_start(Ledger *ledger);
