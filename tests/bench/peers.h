/* Bare CURVE sockets: consoles too many for one process to run as links, and the floors. */
#pragma once

#include "shared/wire/socket.h"
#include "tests/bench/bench.h"

/* A server in a process of its own. To a message that starts with 'a' it answers with 200 bytes to
 * all who have connected, to 'c' with a chunk, and to anything else with one byte. */
typedef struct {
    pid_t pid;
    char endpoint[64];
    KeyPair keys;
} BareServer;

#define BARE_SERVER_ARGUMENT "--bare-server"
int bare_server_main(void);
BareServer bare_server_start(void);
void bare_server_stop(const BareServer *server);
void *bare_connect(const BareServer *server);
void bare_receive(void *socket);                 /* Waits for a message, and drops it. */
void bare_receive_all(const GPtrArray *sockets); /* One from each. */

/* Writes a roster of team01, team02 and so on, whose passwords are their logins. */
void peers_write_roster(Rig *rig, unsigned team_count);

/* Sockets of the first teams, each in a session and watching as a console does. */
typedef struct {
    GPtrArray *sockets;
    char *contest_id;
    double pinged_ms;
} Crowd;

Crowd crowd_connect(Rig *rig, unsigned count);
void crowd_clear(Crowd *crowd);
void crowd_send(const Crowd *crowd, guint index, Wire__Request *request);
void crowd_ping_if_due(Crowd *crowd);
void crowd_drain(Crowd *crowd); /* Reads until the broker has nothing more to tell. */
