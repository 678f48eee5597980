/* A LAN for system tests: named hosts on one bridge. Each host, and the bridge too, is a network
 * namespace that has no name and ends with the test, so this machine's interfaces are not touched.
 * It needs root, iproute2 and nftables. All texts that it gives are loans. */
#pragma once

#include "tests/support/testing.h"

/* Skips the test unless this is a full run as root, on a machine that allows such a LAN. */
void network_open(void);

/* Goes back to this machine's network, and drops the LAN. For a teardown; harmless if none is open.
 * A host lasts until the programs in it have ended. */
void network_close(void);

/* The name has at most 15 characters. Gives the host's address: 192.0.2.1 for the first, and so on.
 */
const char *network_add_host(const char *host);
const char *network_address(const char *host);

/* Every program that this thread starts from now on runs on the host, and stays there: those of the
 * contest rig and of tmux_open too. A link of the test's own (rig_connect) does not follow, since
 * ZeroMQ connects from another thread. */
void network_enter(const char *host);

/* Runs a shell command on the host, and gives its output. Fails unless it succeeds. */
const char *network_shell(const char *host, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As when a switch fails: the host's packets vanish, and nobody is told. */
void network_cut(const char *host);

/* Drops that share of the host's packets at random, each way. */
void network_lose(const char *host, unsigned percent);
