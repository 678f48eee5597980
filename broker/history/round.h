/* The standings of a contest that is read from files, and the sum of several. */
#pragma once

#include "shared/wire/board.h"

typedef struct {
    Wire__Contest *contest;
    Wire__Row **rows;
    size_t n_rows;
    Wire__Cell **idle_cells; /* Of a team that sent nothing, which under runtime has a time. */
    size_t n_idle_cells;
    int64_t idle_time_ms;
} Round;

typedef struct {
    const char *folder;  /* May be NULL beside a history. */
    const char *history; /* NULL: the folder's store. */
} RoundSource;

/* One table of all the rounds (RoundSource), with teams matched by login. It lives in the arena.
 * Where rounds differ on names, groups or the numbers of awards, the later one holds. */
Round *rounds_load(Arena *arena, const GArray *sources, StandingsView view, GError **error);

GArray *round_rank(const Round *round); /* Placing, with its awards. */
