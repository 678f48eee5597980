/* The files that a serving broker keeps up to date: the public scoreboard, and metrics.
 *
 * The loop only copies what the gate lets out, a millisecond at a time. A thread then ranks,
 * formats and writes, so neither many teams nor a slow disk can delay a receipt. */
#pragma once

#include "broker/net/server.h"

typedef struct Publisher Publisher;

/* Either path may be NULL. Fails at once if it cannot write there. Free it before the server. */
Publisher *publisher_start(const Server *server, const char *scoreboard_folder,
                           const char *metrics_path, GError **error);
void publisher_free(Publisher *board);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Publisher, publisher_free)
