/* Lets the slots' threads use the link, which belongs to the main thread and must keep beating
 * while they work. */
#pragma once

#include "shared/wire/link.h"

typedef struct Relay Relay;

/* For the main thread. Free it only when no other thread uses it. */
Relay *relay_new(Link *link);
void relay_close(Relay *relay); /* Calls fail from now on, those that wait too. */
void relay_free(Relay *relay);

/* For other threads. Requests leave in the order in which they were given. */
Wire__Reply *relay_call(Relay *relay, const Wire__Request *request, GError **error);
/* The two halves of relay_call. Each request must be awaited. */
typedef struct RelayRequest RelayRequest;
RelayRequest *relay_send(Relay *relay, const Wire__Request *request);
Wire__Reply *relay_await(RelayRequest *relayed, GError **error);

void relay_post(Relay *relay, const Wire__Request *request);
bool relay_is_closed(Relay *relay);
