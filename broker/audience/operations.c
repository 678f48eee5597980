/* What only the jury sees: testers, who is online, and rejudges. */
#include "broker/audience/audience.h"
#include "broker/session.h"

static Wire__Tester *tester_to_wire(const Audience *audience, const Tester *tester)
{
    Arena *arena = audience->arena;
    g_autoptr(GArray) runs = scheduler_runs_of(audience->scheduler, tester);
    Wire__Tester *message = wire_new(arena, tester);
    message->login = arena_text(arena, tester->member->account->login);
    message->is_online = tester->is_online;
    message->since_contest_ms = clock_contest_ms(&audience->ledger->clock, tester->since_unix_ms);
    message->address = arena_text(arena, tester->address);
    message->offer = arena_clone(arena, tester->offer);
    message->runs = arena_numbers(arena, runs, &message->n_runs);
    message->judged_count = tester->judged_count;
    message->last_fault = arena_text(arena, tester->last_fault);
    return message;
}

static uint32_t count_teams_online(GHashTable *sessions)
{
    g_autoptr(GHashTable) teams = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sessions);
    for (const Session *session; g_hash_table_iter_next(&each, NULL, (void **)&session);)
        if (session->member->account->role == ROLE_TEAM)
            g_hash_table_add(teams, session->member);
    return g_hash_table_size(teams);
}

Wire__Health *audience_health(const Audience *audience, GHashTable *sessions)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Health *health = wire_new(audience->arena, health);
    const GPtrArray *roster = audience->ledger->premises->folder->accounts;
    for (guint i = 0; i < roster->len; i++)
        health->team_count += ((const Account *)roster->pdata[i])->role == ROLE_TEAM;
    health->teams_online = count_teams_online(sessions);
    const GPtrArray *testers = scheduler_testers(audience->scheduler);
    for (guint i = 0; i < testers->len; i++)
        wire_append(audience->arena, health, testers, tester_to_wire(audience, testers->pdata[i]));
    return health;
}

Wire__Rejudge *audience_rejudge(const Audience *audience, const Rejudge *rejudge)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Rejudge *message = wire_new(audience->arena, rejudge);
    message->id = rejudge->id;
    message->state = rejudge->state;
    message->author = arena_text(audience->arena, rejudge->author);
    message->filter = arena_text(audience->arena, rejudge->filter);
    message->reason = arena_text(audience->arena, rejudge->reason);
    message->run_count = rejudge->retrials->len;
    message->tried_count = rejudge->tried_count;
    return message;
}

/* Each team's place, by its number. */
static Wire__Place *take_places(const Audience *audience, const Standings *standings)
{
    Wire__Place *places =
        arena_alloc(audience->arena, audience->ledger->accounts->len, sizeof *places);
    g_autoptr(GArray) placings = standings_rank(standings);
    for (guint i = 0; i < placings->len; i++) {
        const Placing *placing = &g_array_index(placings, Placing, i);
        uint32_t team = GPOINTER_TO_UINT(placing->item);
        wire__place__init(&places[team]);
        places[team].rank = placing->rank;
        places[team].solved = standings_total(standings, team)->solved;
        places[team].penalty_min = standings_total(standings, team)->penalty_min;
    }
    return places;
}

static void add_moves(const Audience *audience, const Rejudge *rejudge, Wire__Rejudge *message)
{
    const Ledger *ledger = audience->ledger;
    g_autoptr(Standings) standings = runs_score(ledger, CLOCK_NEVER);
    const Retrial *retrials = &g_array_index(rejudge->retrials, Retrial, 0);
    for (guint i = 0; i < rejudge->retrials->len; i++)
        run_score_as(ledger, retrials[i].run, retrial_before(&retrials[i]).outcome.verdict,
                     standings);
    Wire__Place *before = take_places(audience, standings);
    for (guint i = 0; i < rejudge->retrials->len; i++)
        if (retrials[i].after.judging)
            run_score_as(ledger, retrials[i].run, retrials[i].after.outcome.verdict, standings);
    Wire__Place *after = take_places(audience, standings);

    g_autoptr(GArray) placings = standings_rank(standings);
    for (guint i = 0; i < placings->len; i++) {
        uint32_t team = GPOINTER_TO_UINT(g_array_index(placings, Placing, i).item);
        if (before[team].rank == after[team].rank && before[team].solved == after[team].solved &&
            before[team].penalty_min == after[team].penalty_min)
            continue;
        const Account *account = ledger->accounts->pdata[team];
        Wire__Move *move = wire_new(audience->arena, move);
        move->team = arena_text(audience->arena, account->login);
        move->name = arena_text(audience->arena, account->name);
        move->before = &before[team];
        move->after = &after[team];
        wire_append(audience->arena, message, moves, move);
    }
}

Wire__Rejudge *audience_rejudge_preview(const Audience *audience, const Rejudge *rejudge)
{
    Wire__Rejudge *message = audience_rejudge(audience, rejudge);
    for (guint i = 0; message && i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (!retrial->after.judging)
            continue;
        Run before = *retrial->run;
        before.result = retrial_before(retrial);
        Wire__VerdictChange *change = wire_new(audience->arena, verdict_change);
        change->run = audience_run(audience, &before);
        change->after = retrial->after.outcome.verdict;
        wire_append(audience->arena, message, changes, change);
    }
    if (message && message->n_changes)
        add_moves(audience, rejudge, message);
    return message;
}
