/* Getting problems and files from the broker into the cache. Any thread but the main one may. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/node/relay.h"
#include "tester/workshop.h"

typedef struct Stock Stock;

Stock *stock_new(Workshop *workshop, Relay *relay);
void stock_free(Stock *stock);

/* A loan for as long as the stock lasts. Its files may not be here yet. If the broker could not
 * prove it, that is done first. The broker hears of a failure, holds the problem, and takes back its
 * leases. */
const Problem *stock_proved_problem(Stock *stock, Slot *slot, const char *version, GError **error);

bool stock_file(Stock *stock, const Asset *asset, GError **error);
bool stock_files(Stock *stock, const GPtrArray *assets, GError **error);

/* Fetches all that the problem needs and builds its programs, so that no run has to wait for that.
 */
bool stock_up(Stock *stock, Slot *slot, const char *version, GError **error);
