/* What the linker puts in place of the broker's socket and clocks, so that a real server can be
 * played in one process, and minutes pass at once. A commit that fails is a fault: no request may
 * break a rule of the store. */
#pragma once

#include "broker/net/port.h"

typedef struct {
    PortHandlers handlers; /* The server's, and its data. */
    void *server;
    void (*on_delivery)(GBytes *route, GBytes *frame, void *data);
    void *data;
    int64_t skipped_ms;
} StandIns;

extern StandIns stand_ins;
