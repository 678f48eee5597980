/* Getting problems and files from the broker into the cache. Any thread but the main one may. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/node/relay.h"
#include "tester/slots/slot_pool.h"

typedef struct Fetcher Fetcher;

Fetcher *fetcher_new(SlotPool *pool, Relay *relay);
void fetcher_free(Fetcher *fetcher);

/* A loan for as long as the fetcher lasts. Its files may not be here yet. If the broker could not
 * prove it, that is done first. The broker hears of a failure, holds the problem, and takes back
 * its leases. */
const Problem *fetcher_get_proved_problem(Fetcher *fetcher, Slot *slot, const char *version,
                                          GError **error);

bool fetcher_get_file(Fetcher *fetcher, const Asset *asset, GError **error);
bool fetcher_get_files(Fetcher *fetcher, const GPtrArray *assets, GError **error);

/* Fetches all that the problem needs and builds its programs, so that no run has to wait for that.
 */
bool fetcher_prefetch(Fetcher *fetcher, Slot *slot, const char *version, GError **error);
