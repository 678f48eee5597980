#include "broker/updates.h"

/* Appends each item of the list that the audience may see. */
#define add_seen(audience, update, field, list, view)            \
    for (guint i = 0; i < (list)->len; i++) {                    \
        void *seen = (view)(audience, (list)->pdata[i]);         \
        if (seen)                                                \
            wire_append((audience)->arena, update, field, seen); \
    }

static void add_row(const Audience *audience, const Standings *standings, uint32_t team,
                    Wire__Update *update)
{
    Wire__Row *row = audience_row(audience, standings, team);
    if (row)
        wire_append(audience->arena, update, rows, row);
}

/* The lists are by NewsKind: all that there is, or what has changed. */
static void add_items(const Audience *audience, const Wire__Look *look, GPtrArray *const *lists,
                      Wire__Update *update)
{
    if (look->runs)
        add_seen(audience, update, runs, lists[NEWS_RUNS], audience_run);
    if (look->clarifications)
        add_seen(audience, update, clarifications, lists[NEWS_CLARIFICATIONS],
                 audience_clarification);
    if (look->tasks)
        add_seen(audience, update, tasks, lists[NEWS_TASKS], audience_task);
    if (!look->operations || !audience_is_jury(audience))
        return;
    add_seen(audience, update, rejudges, lists[NEWS_REJUDGES], audience_rejudge);
    add_seen(audience, update, rulings, lists[NEWS_RULINGS], audience_ruling);
    add_seen(audience, update, accounts, lists[NEWS_MEMBERS], audience_account);
}

static void add_log(const Audience *audience, uint32_t first_entry, Wire__Update *update)
{
    g_autoptr(GPtrArray) entries = audience_log(audience, first_entry, 0);
    for (guint i = 0; i < entries->len; i++)
        wire_append(audience->arena, update, log, entries->pdata[i]);
}

Wire__Update *update_snapshot(const Audience *audience, const Wire__Look *look,
                              const Filter *filter)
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
    Wire__Update *update = wire_new(audience->arena, update);
    update->is_snapshot = true;
    update->contest = audience_contest(audience, look);
    add_items(audience, look, lists, update);
    for (uint32_t team = 0; look->standings && team < ledger->accounts->len; team++)
        add_row(audience, audience_standings(audience, look), team, update);
    if (look->operations) {
        add_log(audience, 1, update);
        update->health = audience_health(audience);
    }
    return update;
}

Bulletin bulletin_take(Ledger *ledger)
{
    news_drop_repeats(&ledger->news);
    return (Bulletin){&ledger->news, standings_take_changes(ledger->true_standings),
                      standings_take_changes(ledger->public_standings)};
}

void bulletin_clear(Bulletin *bulletin)
{
    news_clear(bulletin->news);
    g_array_unref(bulletin->true_rows);
    g_array_unref(bulletin->public_rows);
}

Wire__Update *update_from_bulletin(const Audience *audience, const Wire__Look *look,
                                   const Bulletin *bulletin)
{
    const News *news = bulletin->news;
    if (news->is_everything)
        return update_snapshot(audience, look, NULL);
    Wire__Update *update = wire_new(audience->arena, update);
    if (news->has_contest)
        update->contest = audience_contest(audience, look);
    add_items(audience, look, news->items, update);
    const Standings *standings = audience_standings(audience, look);
    const GArray *rows =
        standings == audience->ledger->true_standings ? bulletin->true_rows : bulletin->public_rows;
    for (guint i = 0; look->standings && i < rows->len; i++)
        add_row(audience, standings, g_array_index(rows, uint32_t, i), update);
    if (look->operations && news->first_log_entry)
        add_log(audience, news->first_log_entry, update);
    if (look->operations && news->has_health)
        update->health = audience_health(audience);
    return wire__update__get_packed_size(update) ? update : NULL;
}
