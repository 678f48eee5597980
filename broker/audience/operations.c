/* What only the jury sees: testers, who is online, rulings and rejudges. */
#include "broker/audience/audience.h"
#include "broker/session.h"

static Wire__Tester *tester_to_wire(const Audience *audience, const Tester *tester)
{
    Arena *arena = audience->arena;
    g_autoptr(GArray) runs = scheduler_runs_of(audience->scheduler, tester);
    Wire__Tester *message = wire_new(arena, tester);
    message->login = arena_text(arena, tester->member->account->login);
    message->is_online = tester->is_online;
    message->is_withdrawn = tester->is_withdrawn;
    message->since_contest_ms =
        clock_contest_ms(audience->ledger->terms->clock, tester->since_unix_ms);
    message->address = arena_text(arena, tester->address);
    message->offer = arena_clone(arena, tester->offer);
    message->runs = arena_numbers(arena, runs, &message->n_runs);
    message->judged_count = tester->judged_count;
    message->last_fault = arena_text(arena, tester->last_fault);
    g_auto(GStrv) differences = testers_differences(scheduler_testers(audience->scheduler), tester);
    message->differences = arena_texts(arena, differences, &message->n_differences);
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

static void add_alert(Arena *arena, Wire__Health *health, const char *text)
{
    Wire__Alert *alert = wire_new(arena, alert);
    alert->key = alert->text = arena_text(arena, text);
    wire_append(arena, health, alerts, alert);
}

static void add_warnings(const Audience *audience, Wire__Health *health)
{
    Arena *arena = audience->arena;
    const GPtrArray *testers = scheduler_testers(audience->scheduler);
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        if (!tester->is_online || !tester->is_withdrawn)
            continue;
        g_autofree char *warning = g_strdup_printf(
            "Tester %s has withdrawn: %s", tester->member->account->login, tester->last_fault);
        add_alert(arena, health, warning);
    }
    uint32_t run = 0;
    const char *language = scheduler_missing_language(audience->scheduler, &run);
    g_autofree char *warning =
        language ? g_strdup_printf("Run %u waits for a tester that has %s.", run, language) : NULL;
    if (warning)
        add_alert(arena, health, warning);
}

Wire__Health *audience_health(const Audience *audience, GHashTable *sessions)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Health *health = wire_new(audience->arena, health);
    const GPtrArray *roster = audience->ledger->edition->folder->accounts;
    for (guint i = 0; i < roster->len; i++)
        health->team_count += ((const Account *)roster->pdata[i])->role == ROLE_TEAM;
    health->teams_online = count_teams_online(sessions);
    const GPtrArray *testers = scheduler_testers(audience->scheduler);
    for (guint i = 0; i < testers->len; i++)
        wire_append(audience->arena, health, testers, tester_to_wire(audience, testers->pdata[i]));
    add_warnings(audience, health);
    return health;
}

Wire__Ruling *audience_ruling(const Audience *audience, const Ruling *ruling)
{
    if (!audience_is_jury(audience))
        return NULL;
    Arena *arena = audience->arena;
    g_autofree char *effect = ruling_describe(ruling);
    Wire__Ruling *message = wire_new(arena, ruling);
    message->id = ruling->id;
    message->kind = ruling->kind;
    message->target = ruling->target;
    message->contest_ms = clock_contest_ms(audience->ledger->terms->clock, ruling->at_unix_ms);
    message->author = arena_text(arena, ruling->author);
    message->reason = arena_text(arena, ruling->reason);
    message->effect = arena_text(arena, effect);
    message->is_undone = ruling->is_undone;
    return message;
}

static bool bears_on_cell(const Ledger *ledger, const Ruling *ruling, const Member *team,
                          uint32_t problem)
{
    RulingSubject subject = ruling_forms[ruling->kind].subject;
    const Run *run = subject == ABOUT_RUN ? runs_find(ledger, ruling->target) : NULL;
    return subject == ABOUT_INTERVAL || (run && run->team == team && run->problem == problem) ||
           ruling_names_team(ruling, team->login) ||
           ledger_problem_by_id(ledger, ruling->problem) == (int)problem;
}

char *audience_explanation(const Audience *audience, uint32_t team, uint32_t problem)
{
    if (!audience_is_jury(audience))
        return NULL;
    const Ledger *ledger = audience->ledger;
    const Member *member = ledger->members->pdata[team];
    g_autofree char *arithmetic = standings_explain(ledger->true_standings, team, problem);
    g_autoptr(GString) story = g_string_new(arithmetic);
    for (guint i = 0; i < member->runs->len; i++) {
        const Run *run = member->runs->pdata[i];
        if (run->problem == problem &&
            !terms_count(ledger->terms, team, run_contest_ms(ledger, run)))
            g_string_append_printf(story, "Run %u at %s came after the team's end.\n", run->id,
                                   format_clock(run_contest_ms(ledger, run)).text);
    }
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->is_undone || !bears_on_cell(ledger, ruling, member, problem))
            continue;
        g_autofree char *effect = ruling_describe(ruling);
        g_string_append_printf(story, "Ruling %u, by %s: %s (%s).\n", ruling->id, ruling->author,
                               effect, ruling->reason);
    }
    return arena_text(audience->arena, g_strchomp(story->str));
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
        places[team].score = standings_total(standings, team)->score;
        places[team].time_ms = standings_total(standings, team)->time_ms;
    }
    return places;
}

static bool places_are_equal(const Wire__Place *a, const Wire__Place *b)
{
    return a->rank == b->rank && a->solved == b->solved && a->penalty_min == b->penalty_min &&
           a->score == b->score && a->time_ms == b->time_ms;
}

static void add_moves(const Audience *audience, const Rejudge *rejudge, Wire__Rejudge *message)
{
    const Ledger *ledger = audience->ledger;
    g_autoptr(Standings) standings = runs_score(ledger, STANDINGS_TRUE);
    const Retrial *retrials = &g_array_index(rejudge->retrials, Retrial, 0);
    for (guint i = 0; i < rejudge->retrials->len; i++)
        run_score_as(ledger, retrials[i].run, retrial_before(&retrials[i]), standings);
    Wire__Place *before = take_places(audience, standings);
    for (guint i = 0; i < rejudge->retrials->len; i++)
        if (retrials[i].after.judging)
            run_score_as(ledger, retrials[i].run, &retrials[i].after, standings);
    Wire__Place *after = take_places(audience, standings);

    g_autoptr(GArray) placings = standings_rank(standings);
    for (guint i = 0; i < placings->len; i++) {
        uint32_t team = GPOINTER_TO_UINT(g_array_index(placings, Placing, i).item);
        if (places_are_equal(&before[team], &after[team]))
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
        before.result = *retrial_before(retrial);
        Wire__VerdictChange *change = wire_new(audience->arena, verdict_change);
        change->run = audience_run(audience, &before);
        Run after = *retrial->run;
        after.result = retrial->after;
        Attempt ruled = run_ruled_attempt(audience->ledger, &after);
        change->after = ruled.verdict;
        change->score_after = ruled.score;
        wire_append(audience->arena, message, changes, change);
    }
    if (message && message->n_changes)
        add_moves(audience, rejudge, message);
    return message;
}
