/* Puts teams in order. A rule set boils a team's results down to a few numbers, so that a console
 * can keep its standings sorted without knowing the rules. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ORDER_LENGTH 3

typedef enum { MEDAL_NONE, MEDAL_GOLD, MEDAL_SILVER, MEDAL_BRONZE, MEDAL_COUNT } Medal;
const char *medal_name(Medal medal); /* "gold"; NULL for none. */

typedef struct {
    int64_t order[ORDER_LENGTH]; /* Compared in turn, the least first. */
    const char *name;            /* Lists tied teams, without parting them. */
    const char *group;           /* NULL or empty for none. Letter case does not matter. */
    bool is_ranked;
    bool has_result;  /* A solved problem, or points. Awards need one. */
    const void *item; /* The caller's own. */

    uint32_t rank;       /* 0 for an unranked team. */
    uint32_t group_rank; /* 0 also for a team in no group. */
    Medal medal;
    bool is_group_winner;
} Placing;

/* Sorts an array of Placing, and sets `rank`. Tied teams share one, and the next are skipped. */
void ranking_sort(GArray *placings);

/* How many ranks get each award. A tie that starts within them gets it as a whole. */
typedef struct {
    uint32_t medals[MEDAL_COUNT];
    uint32_t group_winners;
} Awards;

/* Sets `group_rank`, `medal` and `is_group_winner` of sorted placings. */
void ranking_award(GArray *placings, const Awards *awards);

/* Among placings that are in order, which leaves ranking_sort only the ranks to give. */
void ranking_insert(GArray *placings, Placing placing);
