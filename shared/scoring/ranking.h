/* Puts teams in order. A rule set boils a team's results down to a few numbers, so that a console
 * can keep its standings sorted without knowing the rules. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ORDER_LENGTH 3

typedef struct {
    int64_t order[ORDER_LENGTH]; /* Compared in turn, the least first. */
    const char *name;            /* Lists tied teams, without parting them. */
    bool is_ranked;
    const void *item; /* The caller's own. */
    uint32_t rank;    /* Set by ranking_sort; 0 for an unranked team. */
} Placing;

/* Sorts an array of Placing. Tied teams share a rank, and the ranks after it are skipped. */
void ranking_sort(GArray *placings);
