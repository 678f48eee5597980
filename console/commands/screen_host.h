/* The full-screen console and dashboard, as the commands start them. */
#pragma once

#include "console/ui/frame/app.h"
#include "shared/contest/account.h"
#include "shared/wire/identity.h"

/* One account's place at the terminal. Its role decides whether it gets the contestant's console or
 * the jury's dashboard. */
typedef struct {
    Identity *identity; /* Borrowed. Without keys, the login screen comes first. */
    const char *hint;   /* NULL, or a few lines for a newcomer, shown on the first tab. */
} Seat;

/* Takes the terminal and runs GLib's default main loop, until the user quits or SIGTERM, SIGINT or
 * SIGHUP arrives. With two seats, both stay connected and one key switches between them. */
bool screens_run(const Seat *seats, size_t count, const char *state_root, GError **error);

const Suite *screens_suite(Role role);
