#include "broker/updates.h"

static void add_runs(const Audience *audience, const GPtrArray *runs, Wire__Update *update)
{
    for (guint i = 0; i < runs->len; i++) {
        Wire__Run *run = audience_run(audience, runs->pdata[i]);
        if (run)
            wire_append(audience->arena, update, runs, run);
    }
}

static void add_row(const Audience *audience, const Standings *standings, uint32_t team,
                    Wire__Update *update)
{
    Wire__Row *row = audience_row(audience, standings, team);
    if (row)
        wire_append(audience->arena, update, rows, row);
}

static void add_clarifications(const Audience *audience, const GPtrArray *clarifications,
                               Wire__Update *update)
{
    for (guint i = 0; i < clarifications->len; i++) {
        Wire__Clarification *clarification =
            audience_clarification(audience, clarifications->pdata[i]);
        if (clarification)
            wire_append(audience->arena, update, clarifications, clarification);
    }
}

static void add_rejudges(const Audience *audience, const GPtrArray *rejudges, Wire__Update *update)
{
    for (guint i = 0; i < rejudges->len; i++) {
        Wire__Rejudge *rejudge = audience_rejudge(audience, rejudges->pdata[i]);
        if (rejudge)
            wire_append(audience->arena, update, rejudges, rejudge);
    }
}

static void add_rulings(const Audience *audience, Wire__Update *update)
{
    for (guint i = 0; i < audience->ledger->rulings->len; i++) {
        Wire__Ruling *ruling = audience_ruling(audience, audience->ledger->rulings->pdata[i]);
        if (ruling)
            wire_append(audience->arena, update, rulings, ruling);
    }
}

Wire__Update *update_snapshot(const Audience *audience, const Wire__Look *look,
                              GHashTable *sessions)
{
    const Ledger *ledger = audience->ledger;
    Wire__Update *update = wire_new(audience->arena, update);
    update->is_snapshot = true;
    update->contest = audience_contest(audience, look);
    if (look->runs)
        add_runs(audience, audience_is_jury(audience) ? ledger->runs : audience->member->runs,
                 update);
    for (uint32_t team = 0; look->standings && team < ledger->accounts->len; team++)
        add_row(audience, audience_standings(audience, look), team, update);
    if (look->clarifications)
        add_clarifications(audience, ledger->clarifications, update);
    if (look->operations) {
        add_rejudges(audience, ledger->rejudges, update);
        add_rulings(audience, update);
        update->health = audience_health(audience, sessions);
    }
    return update;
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

Bulletin bulletin_take(Ledger *ledger)
{
    drop_repeats(ledger->news.runs);
    drop_repeats(ledger->news.clarifications);
    drop_repeats(ledger->news.rejudges);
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
                                   const Bulletin *bulletin, GHashTable *sessions)
{
    const News *news = bulletin->news;
    if (news->is_everything)
        return update_snapshot(audience, look, sessions);
    Wire__Update *update = wire_new(audience->arena, update);
    if (news->has_contest)
        update->contest = audience_contest(audience, look);
    if (look->runs)
        add_runs(audience, news->runs, update);
    const Standings *standings = audience_standings(audience, look);
    const GArray *rows =
        standings == audience->ledger->true_standings ? bulletin->true_rows : bulletin->public_rows;
    for (guint i = 0; look->standings && i < rows->len; i++)
        add_row(audience, standings, g_array_index(rows, uint32_t, i), update);
    if (look->clarifications)
        add_clarifications(audience, news->clarifications, update);
    if (look->operations)
        add_rejudges(audience, news->rejudges, update);
    if (look->operations && news->has_health)
        update->health = audience_health(audience, sessions);
    return wire__update__get_packed_size(update) ? update : NULL;
}
