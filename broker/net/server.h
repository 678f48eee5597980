/* The broker's loop, on GLib's default main context.
 *
 * It works in turns. A turn answers a burst of requests, commits what they wrote in one step, and
 * only then lets the replies and the news out. If the commit fails, nobody has been told anything:
 * the server starts afresh from the store, as after a restart. If the disk was at fault, those who
 * asked for a change hear that it was not stored. Otherwise the store has set the faulty work
 * aside, and the rest is done again.
 *
 * After a reload it loads the store again too, but the sessions go on, each with a new snapshot. */
#pragma once

#include "broker/audience/audience.h"

typedef struct Server Server;

Server *server_start(ContestFolder *contest_folder, const char *listen, GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

GStrv server_addresses(const Server *server); /* Caller frees. */
const Ledger *server_ledger(const Server *server);

/* For reading between turns. The ledger and the scheduler last while the count stays the same. */
Audience server_audience(const Server *server, const Member *member, Arena *arena);
uint32_t server_load_count(const Server *server);

/* NULL, or why it cannot go on. */
const GError *server_failure(const Server *server);
