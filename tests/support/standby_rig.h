/* A contest on two machines, each with a folder and an address: one serves, and one stands by.
 * Also a look into a folder's store. All texts that it gives are loans. */
#pragma once

#include "tests/support/contest_rig.h"

typedef struct {
    const char *host; /* In the network rig, or NULL. */
    const char *address;
    const char *folder;
    GSubprocess *process;
} Machine;

typedef struct {
    Rig *rig;
    Machine jury;
    Machine standby;
} Pair;

/* Serves the rig's contest, with both addresses in the connect file. The hosts are NULL for two
 * addresses on loopback. The standby is not started. */
Pair pair_open(Rig *rig, const char *jury_host, const char *standby_host);

void pair_serve(Pair *pair);         /* Again, after a stop. */
void pair_start_standby(Pair *pair); /* Does not wait. */
void pair_await_copy(
    const Pair *pair); /* Until the two stores hold the same; fails after a minute. */

/* Promotes the standby's folder. The machines change places, and the standby has a new folder. */
void pair_promote(Pair *pair);

/* What the SQL gives on a contest folder's store: cells end with a tab, and rows with a newline. */
char *store_rows(const char *folder, const char *sql);     /* Caller frees. */
int64_t store_number(const char *folder, const char *sql); /* The first cell. */
