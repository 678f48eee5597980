/* A connection for work without a screen: one request at a time, each awaited. */
#pragma once

#include "console/client/download.h"
#include "console/client/model.h"
#include "shared/base/command.h"
#include "shared/wire/link.h"

typedef struct {
    Link *link;
    Model *model; /* As of the last look. */
    Arena *arena; /* For requests. */
} Client;

/* As this machine's user, whose login is remembered if it had to be typed. */
Client *client_open(const Invocation *invocation, GError **error);
Client *client_open_as(const Identity *identity, GError **error);
void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

typedef enum {
    LOOK_AT_CONTEST = 0, /* Always included. */
    LOOK_AT_RUNS = 1 << 0,
    LOOK_AT_STANDINGS = 1 << 1,
    LOOK_AT_CLARIFICATIONS = 1 << 2,
    LOOK_AT_OPERATIONS = 1 << 3,
    LOOK_AS_PUBLIC = 1 << 4,
    LOOK_AT_TASKS = 1 << 5,
} LookFlags;

/* Fills the model with a snapshot. */
bool client_look(Client *client, LookFlags flags, GError **error);

/* The same, with only the runs that match. */
bool client_look_at_runs(Client *client, const char *filter, GError **error);

/* client_open and client_look in one. */
Client *client_open_and_look(const Invocation *invocation, LookFlags flags, GError **error);

/* With a look at the operations. Refuses anyone but the jury. */
Client *client_open_as_jury(const Invocation *invocation, GError **error);

bool client_download(Client *client, Download *download, GError **error); /* To its end. */

/* Sends a Submit. A team's is kept in its spool once it has a receipt, and not before. */
Wire__Reply *client_submit(Client *client, const Wire__Request *request, GError **error);
