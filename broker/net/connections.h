/* The TCP connections under the broker's socket. libzmq can neither list them nor close one, so
 * this watches them come, and shuts down those that are silent or unwelcome. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* libzmq closes descriptors on its own thread, so one is known by the kernel's cookie too. */
typedef struct {
    int fd;
    uint64_t cookie;
} Connection;

typedef struct Connections Connections;

Connections *connections_watch(void *router);
void connections_free(Connections *connections); /* Before the router is closed. */

Connection connections_hear(Connections *connections, int fd); /* A frame has come by it. */

bool connection_is_open(Connection connection);
void connection_end(Connection connection);
