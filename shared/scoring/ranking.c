#include "shared/scoring/ranking.h"

#include "shared/base/text.h"
#include "shared/contest/account.h"

const char *medal_name(Medal medal)
{
    static const char *const names[MEDAL_COUNT] = {
        [MEDAL_GOLD] = "gold", [MEDAL_SILVER] = "silver", [MEDAL_BRONZE] = "bronze"};
    return names[medal];
}

static int compare_order(const Placing *a, const Placing *b)
{
    for (size_t i = 0; i < ORDER_LENGTH; i++)
        if (a->order[i] != b->order[i])
            return a->order[i] < b->order[i] ? -1 : 1;
    return 0;
}

static int compare_placings(const void *first, const void *second)
{
    const Placing *a = first;
    const Placing *b = second;
    int order = compare_order(a, b);
    return order ? order : text_compare_naturally(a->name, b->name);
}

/* Hands out ranks to teams that come in order. */
typedef struct {
    const Placing *previous;
    uint32_t count;
    uint32_t rank;
} Ladder;

static uint32_t ladder_next(Ladder *ladder, const Placing *placing)
{
    ladder->count++;
    if (!ladder->previous || compare_order(ladder->previous, placing) != 0)
        ladder->rank = ladder->count;
    ladder->previous = placing;
    return ladder->rank;
}

void ranking_insert(GArray *placings, Placing placing)
{
    guint low = 0;
    for (guint high = placings->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (compare_placings(&g_array_index(placings, Placing, middle), &placing) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_val(placings, low, placing);
}

static bool are_in_order(const GArray *placings)
{
    for (guint i = 1; i < placings->len; i++)
        if (compare_placings(&g_array_index(placings, Placing, i - 1),
                             &g_array_index(placings, Placing, i)) > 0)
            return false;
    return true;
}

void ranking_sort(GArray *placings)
{
    if (!are_in_order(placings))
        g_array_sort(placings, compare_placings);
    Ladder ladder = {0};
    for (guint i = 0; i < placings->len; i++) {
        Placing *placing = &g_array_index(placings, Placing, i);
        placing->rank = placing->is_ranked ? ladder_next(&ladder, placing) : 0;
    }
}

static Medal medal_for(uint32_t rank, const Awards *awards)
{
    uint64_t last_rank = 0;
    for (Medal medal = MEDAL_GOLD; medal < MEDAL_COUNT; medal++) {
        last_rank += awards->medals[medal];
        if (rank <= last_rank)
            return medal;
    }
    return MEDAL_NONE;
}

static Ladder *group_ladder(GHashTable *ladders, const char *group)
{
    g_autofree char *folded = login_fold(group);
    Ladder *ladder = g_hash_table_lookup(ladders, folded);
    if (!ladder) {
        ladder = g_new0(Ladder, 1);
        g_hash_table_insert(ladders, g_steal_pointer(&folded), ladder);
    }
    return ladder;
}

void ranking_award(GArray *placings, const Awards *awards)
{
    g_autoptr(GHashTable) ladders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < placings->len; i++) {
        Placing *placing = &g_array_index(placings, Placing, i);
        bool is_in_group = placing->is_ranked && !text_is_empty(placing->group);
        bool is_eligible = placing->is_ranked && placing->has_result;
        placing->group_rank =
            is_in_group ? ladder_next(group_ladder(ladders, placing->group), placing) : 0;
        placing->medal = is_eligible ? medal_for(placing->rank, awards) : MEDAL_NONE;
        placing->is_group_winner =
            is_eligible && is_in_group && placing->group_rank <= awards->group_winners;
    }
}
