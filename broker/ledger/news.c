#include "broker/ledger/news.h"

void news_start(News *news)
{
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        news->items[kind] = g_ptr_array_new();
}

void news_end(News *news)
{
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        g_ptr_array_unref(news->items[kind]);
}

void news_add(News *news, NewsKind kind, const void *item)
{
    g_ptr_array_add(news->items[kind], (void *)item);
}

bool news_are_waiting(const News *news)
{
    bool has_items = false;
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        has_items |= news->items[kind]->len > 0;
    return has_items || news->is_everything || news->has_contest || news->has_health ||
           news->first_log_entry;
}

static void drop_repeats(GPtrArray *items)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < items->len; i++)
        if (g_hash_table_add(seen, items->pdata[i]))
            items->pdata[kept++] = items->pdata[i];
    g_ptr_array_set_size(items, (gint)kept);
}

void news_drop_repeats(News *news)
{
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        drop_repeats(news->items[kind]);
}

void news_clear(News *news)
{
    news->is_everything = news->has_contest = news->has_health = false;
    news->first_log_entry = 0;
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        g_ptr_array_set_size(news->items[kind], 0);
}
