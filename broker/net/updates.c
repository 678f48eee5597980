#include "broker/net/updates.h"

/* Long lists are packed as they are made, so that their messages never all exist at once. */
#define ITEMS_PER_BATCH 256

/* Appends each item from `first` on that the audience may see, up to a batch. */
#define add_seen(audience, update, field, list, first, view)                        \
    for (guint i = (first); i < MIN((list)->len, (first) + ITEMS_PER_BATCH); i++) { \
        void *seen = (view)(audience, (list)->pdata[i]);                            \
        if (seen)                                                                   \
            wire_append((audience)->arena, update, field, seen);                    \
    }

static bool is_watched(const Audience *audience, const Wire__Look *look, NewsKind kind)
{
    return kind == NEWS_RUNS             ? look->runs
           : kind == NEWS_CLARIFICATIONS ? look->clarifications
           : kind == NEWS_TASKS          ? look->tasks
                                         : look->operations && audience_is_jury(audience);
}

static void add_batch(const Audience *audience, NewsKind kind, const GPtrArray *list, guint first,
                      Wire__Update *update)
{
    if (kind == NEWS_RUNS)
        add_seen(audience, update, runs, list, first, audience_run);
    if (kind == NEWS_CLARIFICATIONS)
        add_seen(audience, update, clarifications, list, first, audience_clarification);
    if (kind == NEWS_REJUDGES)
        add_seen(audience, update, rejudges, list, first, audience_rejudge);
    if (kind == NEWS_RULINGS)
        add_seen(audience, update, rulings, list, first, audience_ruling);
    if (kind == NEWS_TASKS)
        add_seen(audience, update, tasks, list, first, audience_task);
    if (kind == NEWS_MEMBERS)
        add_seen(audience, update, accounts, list, first, audience_account);
}

static void add_list(const Audience *audience, NewsKind kind, const GPtrArray *list,
                     Wire__Update *update)
{
    for (guint first = 0; first < list->len; first += ITEMS_PER_BATCH) {
        g_autoptr(Arena) arena = arena_new();
        Audience scratch = *audience;
        scratch.arena = arena;
        Wire__Update *batch = wire_new(arena, update);
        add_batch(&scratch, kind, list, first, batch);
        g_autoptr(GBytes) packed = wire_pack(batch);
        wire_attach(audience->arena, update, packed);
    }
}

/* The lists are by NewsKind: all that there is, or what has changed. */
static void add_items(const Audience *audience, const Wire__Look *look, GPtrArray *const *lists,
                      Wire__Update *update)
{
    for (NewsKind kind = 0; kind < NEWS_KIND_COUNT; kind++)
        if (is_watched(audience, look, kind))
            add_list(audience, kind, lists[kind], update);
}

static void add_log(const Audience *audience, uint32_t first_entry, Wire__Update *update)
{
    g_autoptr(GPtrArray) entries = audience_log(audience, first_entry, 0);
    for (guint i = 0; i < entries->len; i++)
        wire_append(audience->arena, update, log, entries->pdata[i]);
}

/* All but the rows. */
static void add_everything(const Audience *audience, const Wire__Look *look, const Filter *filter,
                           Wire__Update *update)
{
    const Ledger *ledger = audience->ledger;
    g_autoptr(GPtrArray) runs = look->runs ? audience_choose_runs(audience, filter) : NULL;
    GPtrArray *const lists[NEWS_KIND_COUNT] = {
        [NEWS_RUNS] = runs,
        [NEWS_CLARIFICATIONS] = ledger->clarifications,
        [NEWS_REJUDGES] = ledger->rejudges,
        [NEWS_RULINGS] = ledger->rulings,
        [NEWS_TASKS] = ledger->tasks,
        [NEWS_MEMBERS] = ledger->members,
    };
    update->contest = audience_contest(audience, look);
    add_items(audience, look, lists, update);
    if (look->operations) {
        add_log(audience, 1, update);
        update->health = audience_health(audience);
    }
}

Wire__Update *update_snapshot(const Audience *audience, Boards *boards, Watch *watch,
                              const Filter *filter)
{
    Wire__Update *update = wire_new(audience->arena, update);
    update->is_snapshot = true;
    add_everything(audience, watch->look, filter, update);
    watch->mark = (BoardMark){0};
    boards_add_rows(boards, audience, watch->look, &watch->mark, update);
    return update;
}

Bulletin bulletin_take(Ledger *ledger)
{
    News *news = &ledger->news;
    news_drop_repeats(news);
    GHashTable *teams = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < news->items[NEWS_RUNS]->len; i++)
        g_hash_table_add(teams, ((const Run *)news->items[NEWS_RUNS]->pdata[i])->team);
    for (guint i = 0; i < news->items[NEWS_TASKS]->len; i++)
        g_hash_table_add(teams, (void *)((const Task *)news->items[NEWS_TASKS]->pdata[i])->team);
    return (Bulletin){news, teams};
}

void bulletin_clear(Bulletin *bulletin)
{
    news_clear(bulletin->news);
    g_hash_table_unref(bulletin->teams);
}

static void add_news(const Audience *audience, const Wire__Look *look, const Bulletin *bulletin,
                     Wire__Update *update)
{
    const News *news = bulletin->news;
    if (news->has_contest)
        update->contest = audience_contest(audience, look);
    /* Most teams have no part in most news. */
    if (audience->member->account->role == ROLE_TEAM && !news->items[NEWS_CLARIFICATIONS]->len &&
        !g_hash_table_contains(bulletin->teams, audience->member))
        return;
    add_items(audience, look, news->items, update);
    if (look->operations && news->first_log_entry)
        add_log(audience, news->first_log_entry, update);
    if (look->operations && news->has_health)
        update->health = audience_health(audience);
}

Wire__Update *update_from_bulletin(const Audience *audience, Boards *boards, Watch *watch,
                                   const Bulletin *bulletin)
{
    if (watch->needs_snapshot) {
        watch->needs_snapshot = watch->look->standings && !boards_have_room(boards, audience);
        return watch->needs_snapshot ? NULL : update_snapshot(audience, boards, watch, NULL);
    }
    Wire__Update *update = wire_new(audience->arena, update);
    if (bulletin->news->is_everything)
        add_everything(audience, watch->look, NULL, update);
    else
        add_news(audience, watch->look, bulletin, update);
    if (boards_are_ahead(audience, watch->look, watch->mark) && boards_have_room(boards, audience))
        boards_add_rows(boards, audience, watch->look, &watch->mark, update);
    return wire__update__get_packed_size(update) ? update : NULL;
}
