/* Standings as messages, and what any reader of those needs: their order, and a cell in a word. */
#pragma once

#include "shared/scoring/standings.h"
#include "shared/wire/message.h"

/* How the contest is scored, and its problems unless those are still secret. */
typedef enum { BOARD_WITHOUT_PROBLEMS, BOARD_WITH_PROBLEMS } BoardScope;
Wire__Contest *board_contest(Arena *arena, const Terms *terms, BoardScope scope);
Wire__Row *board_row(Arena *arena, const Standings *standings, uint32_t team, BoardScope scope);

/* An Update with this row alone, and its cells packed. Several that are joined are one Update. */
GBytes *board_pack_row(const Wire__Row *row);
void board_unpack_cells(Wire__Row *row); /* Of a row that was itself unpacked or cloned. */

/* A Placing of the row, for board_rank. */
Placing board_placing(const Wire__Row *row);

/* Sorts the placings of all rows, and gives them their ranks, medals and wins in groups. */
void board_rank(const Wire__Contest *contest, GArray *placings);

/* Leaves the ranked placings of one group. Fails, and lists the groups, if it has no team. */
bool board_keep_group(GArray *placings, const char *group, GError **error);

/* What rulings add to a row's total beside its cells: points, or under icpc minutes of penalty. A
 * table in which any row has some gets a last column for it, so that every row adds up. */
Score board_adjustment(Scoring scoring, const Wire__Row *row);
bool board_has_adjustments(Scoring scoring, const GArray *placings);
Figure board_adjustment_text(Scoring scoring, const Wire__Row *row); /* "+5", "-20m" or ".". */

/* Under icpc "+", "+2", "-1", "?2" or "."; else the score, as in "70", "70?", "?" or ".". */
Figure board_cell_text(Scoring scoring, const Wire__Cell *cell);
