/* What a rejudge or a ruling would do, for the jury. */
#include "broker/audience/audience.h"
#include "broker/ledger/checklist.h"
#include "broker/ledger/rulings.h"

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

static Wire__Move **list_moves(const Audience *audience, const Wire__Place *before,
                               const Standings *standings, size_t *out_count)
{
    Wire__Place *after = take_places(audience, standings);
    g_autoptr(GArray) placings = standings_rank(standings);
    Wire__Move **moves = arena_alloc(audience->arena, placings->len, sizeof(Wire__Move *));
    for (guint i = 0; i < placings->len; i++) {
        uint32_t team = GPOINTER_TO_UINT(g_array_index(placings, Placing, i).item);
        if (places_are_equal(&before[team], &after[team]))
            continue;
        const Account *account = audience->ledger->accounts->pdata[team];
        Wire__Move *move = moves[(*out_count)++] = wire_new(audience->arena, move);
        move->team = arena_text(audience->arena, account->login);
        move->name = arena_text(audience->arena, account->name);
        move->before = (Wire__Place *)&before[team];
        move->after = &after[team];
    }
    return moves;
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
            run_score_as(ledger, retrials[i].run, retrial_after(&retrials[i]), standings);
    message->moves = list_moves(audience, before, standings, &message->n_moves);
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
        after.result = *retrial_after(retrial);
        Attempt ruled = run_ruled_attempt(audience->ledger, &after);
        change->after = ruled.verdict;
        change->score_after = ruled.score;
        wire_append(audience->arena, message, changes, change);
    }
    if (message && message->n_changes)
        add_moves(audience, rejudge, message);
    return message;
}

Wire__Preview *audience_entry_preview(const Audience *audience, const Run *stamp)
{
    if (!audience_is_jury(audience))
        return NULL;
    g_autoptr(Standings) standings = runs_score(audience->ledger, STANDINGS_TRUE);
    const Wire__Place *before = take_places(audience, standings);
    Run run = *stamp;
    run.id = UINT32_MAX; /* After all others, as it would be. */
    run_score_as(audience->ledger, &run, &(Result){.outcome.verdict = VERDICT_AC}, standings);
    Wire__Preview *preview = wire_new(audience->arena, preview);
    preview->moves = list_moves(audience, before, standings, &preview->n_moves);
    return preview;
}

typedef struct {
    const Audience *audience;
    Wire__Preview *preview;
} Supposition;

static void compare_with(const Ledger *supposed, void *data)
{
    const Supposition *supposition = data;
    Audience audience = *supposition->audience;
    Wire__Preview *preview = supposition->preview;
    const Wire__Place *before = take_places(&audience, audience.ledger->true_standings);
    preview->moves = list_moves(&audience, before, supposed->true_standings, &preview->n_moves);
    audience.ledger = supposed;
    preview->contest = audience_contest(&audience, wire_new(audience.arena, look));
}

Wire__Preview *audience_ruling_preview(const Audience *audience, Ruling *ruling)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Preview *preview = wire_new(audience->arena, preview);
    g_autofree char *effect = ruling_describe(ruling);
    preview->effect = arena_text(audience->arena, effect);
    rulings_suppose(audience->ledger, ruling, compare_with, &(Supposition){audience, preview});
    g_autoptr(GPtrArray) checks = ruling->kind == RULING_FINALIZE
                                      ? checklist_make(audience->ledger, audience->arena)
                                      : g_ptr_array_new();
    for (guint i = 0; i < checks->len; i++)
        wire_append(audience->arena, preview, checklist, checks->pdata[i]);
    return preview;
}

Wire__Preview *audience_change_preview(Arena *arena, const Ledger *before, const Ledger *after)
{
    const Audience then = {arena, before, .member = audience_reader(STANDINGS_TRUE)};
    const Audience now = {arena, after, .member = then.member};
    const Wire__Place *old_places = take_places(&then, before->true_standings);
    /* The two number their accounts differently. One that is new has not moved. */
    Wire__Place *places = take_places(&now, after->true_standings);
    for (guint i = 0; i < after->members->len; i++) {
        const Member *earlier =
            ledger_member(before, ((const Member *)after->members->pdata[i])->login);
        if (earlier && earlier->account->role == ROLE_TEAM)
            places[i] = old_places[earlier->index];
    }
    Wire__Preview *preview = wire_new(arena, preview);
    preview->moves = list_moves(&now, places, after->true_standings, &preview->n_moves);
    return preview;
}
