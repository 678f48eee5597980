/* The broker's side of its standbys.
 *
 * A standby first gets a baseline, which a thread makes from a reader of the store. From the commit
 * that this reader sees, each further one is queued for the standby until it has stored it. Nothing
 * waits for a standby: one that falls too far behind loses its queue, as all do at a reload, and
 * then asks for a new baseline. With no standby the store records nothing. */
#pragma once

#include "broker/standby/baseline.h"

typedef struct Replication Replication;
typedef struct Follower Follower; /* What is kept for one standby's account. */

Replication *replication_new(const char *contest_path, Store *store);
void replication_free(Replication *replication); /* Waits for a baseline that is under way. */

Follower *replication_follower(Replication *replication, const char *login); /* A loan. */
void replication_start_over(Replication *replication); /* The organiser's files changed. */

/* The age of the oldest commit that the standby lacks; 0 if it lacks none. */
int64_t replication_lag_ms(const Replication *replication, const char *login);
bool replication_has_followers(const Replication *replication);

/* Whether the making of the baseline with this id has ended. If it has not begun, it does. */
bool follower_is_baseline_made(Follower *follower, uint64_t id);
const Baseline *follower_baseline(const Follower *follower, GError **error);

/* Drops what the standby has stored. False if its queue is gone. */
bool follower_confirm(Follower *follower, const Wire__Follow *follow, GError **error);
bool follower_has_changes(const Follower *follower);
Wire__Changes *follower_changes(const Follower *follower, Arena *arena);
