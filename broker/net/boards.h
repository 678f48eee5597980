/* The standings as watchers get them. Each row is packed once for all who may see it, and goes out
 * at a pace that leaves the network to receipts. A watcher that has had to wait gets all that it
 * has missed in one update. */
#pragma once

#include "broker/audience/audience.h"

typedef struct Boards Boards;

/* How far a watcher has been told. Zeroes are nothing yet. */
typedef struct {
    uint32_t board;
    uint64_t revision;
} BoardMark;

Boards *boards_new(void); /* For one ledger. */
void boards_free(Boards *boards);

bool boards_are_ahead(const Audience *audience, const Wire__Look *look, BoardMark mark);

/* Whether the pace allows more rows now. The jury never waits. */
bool boards_have_room(Boards *boards, const Audience *audience);

/* Adds the rows that have changed since the mark, and moves the mark. */
void boards_add_rows(Boards *boards, const Audience *audience, const Wire__Look *look,
                     BoardMark *mark, Wire__Update *update);
