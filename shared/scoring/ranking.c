#include "shared/scoring/ranking.h"

#include "shared/base/text.h"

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

void ranking_sort(GArray *placings)
{
    g_array_sort(placings, compare_placings);
    const Placing *previous = NULL;
    uint32_t ranked_count = 0;
    for (guint i = 0; i < placings->len; i++) {
        Placing *placing = &g_array_index(placings, Placing, i);
        placing->rank = 0;
        if (!placing->is_ranked)
            continue;
        ranked_count++;
        bool is_tied = previous && compare_order(previous, placing) == 0;
        placing->rank = is_tied ? previous->rank : ranked_count;
        previous = placing;
    }
}
