/* Finding the IP address for an address of the connect file, without waiting for it.
 *
 * ZeroMQ would resolve a host name in its one I/O thread. With no name server in reach, that holds
 * up every other connection of the program, and so the next address too. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Lookup Lookup;

/* Of HOST:PORT. If the host is an IP address, it is done at once. */
Lookup *lookup_start(const char *address);
void lookup_free(Lookup *lookup); /* Does not wait for it. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, lookup_free)

bool lookup_is_done(const Lookup *lookup);
const char *lookup_endpoint(const Lookup *lookup); /* When done: for ZeroMQ, or NULL if unknown. */
