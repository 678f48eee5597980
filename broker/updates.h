/* Snapshots and updates: the parts of the contest that a client looks at, through the gate. */
#pragma once

#include "broker/audience/audience.h"

/* The filter narrows the runs, and may be NULL. */
Wire__Update *update_snapshot(const Audience *audience, const Wire__Look *look,
                              const Filter *filter);

/* The ledger's news, taken once for all the watchers. */
typedef struct {
    News *news;
    GArray *true_rows;
    GArray *public_rows;
} Bulletin;

Bulletin bulletin_take(Ledger *ledger);
void bulletin_clear(Bulletin *bulletin); /* The news are told now. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bulletin, bulletin_clear)

/* NULL if nothing in it is for this watcher: an empty update would betray a hidden change. */
Wire__Update *update_from_bulletin(const Audience *audience, const Wire__Look *look,
                                   const Bulletin *bulletin);
