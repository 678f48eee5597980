/* Snapshots and updates: the parts of the contest that a client looks at, through the gate. */
#pragma once

#include "broker/net/boards.h"

/* What a client looks at, and how far it has been told. */
typedef struct {
    Wire__Look *look;
    BoardMark mark;
    bool needs_snapshot; /* The configuration has changed, so all that it holds is out of date. */
} Watch;

/* The filter narrows the runs, and may be NULL. */
Wire__Update *update_snapshot(const Audience *audience, Boards *boards, Watch *watch,
                              const Filter *filter);

/* The ledger's news, taken once for all the watchers. */
typedef struct {
    News *news;
    GHashTable *teams; /* Member: those whose own runs or tasks are among them. */
} Bulletin;

Bulletin bulletin_take(Ledger *ledger);
void bulletin_clear(Bulletin *bulletin); /* The news are told now. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bulletin, bulletin_clear)

/* NULL if nothing in it is for this watcher: an empty update would betray a hidden change. Rows may
 * have to wait for a later one; see boards.h. */
Wire__Update *update_from_bulletin(const Audience *audience, Boards *boards, Watch *watch,
                                   const Bulletin *bulletin);
