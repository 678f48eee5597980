/* Requests to a real broker, for tests of what no one command shows. Replies are the client's. */
#pragma once

#include "console/client/actions.h"
#include "console/jury/actions.h"
#include "shared/wire/board.h"
#include "tests/support/contest_rig.h"

/* An empty request of this kind, as in `REQUEST(team, GET_SHELF)`. */
#define REQUEST(client, body) wire_request((client)->arena, WIRE__REQUEST__BODY_##body)

Wire__Reply *call(Client *client, const Wire__Request *request); /* Fails if it is refused. */
const char *call_refusal(Client *client, const Wire__Request *request); /* "" if it is not. */

Wire__Source *call_source(Client *client, const char *name, const char *text);

/* A Python source for problem A, as a SUBMIT or a TRY_RUN. */
Wire__Request *call_python(Client *client, Wire__Request__BodyCase body, const char *source);

Wire__Update *call_look(Client *client); /* A snapshot of all that it may see. */

/* Looks again and again until `seen` makes the condition true; fails after a minute. */
#define await_look(client, condition)                                       \
    for (const Wire__Update *seen = call_first_look(client); !(condition);) \
    seen = call_next_look(client)
const Wire__Update *call_first_look(Client *client);
const Wire__Update *call_next_look(Client *client);

const Wire__Alert *find_alert(const Wire__Update *update, Wire__AlertKind kind); /* Or NULL. */
