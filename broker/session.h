/* One connection of one account, from its hello until it falls silent. */
#pragma once

#include "broker/scheduling/testers.h"

typedef struct {
    GBytes *route;
    Member *member;
    char *address;
    uint64_t sequence; /* Of the last delivery. */
    int64_t heard_mono_ms;
    uint32_t waiting_count; /* Of its requests that cannot be answered yet. */
    bool is_lost;           /* Silent, or out of reach. It ends with the next tick. */

    Wire__Look *watch; /* Or NULL. */
    Tester *tester;    /* Once it has made an offer. */
} Session;

Session *session_new(GBytes *route, Member *member, const char *address);
void session_free(Session *session);
