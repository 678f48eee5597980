/* Rejudges from a shell. */
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

#include <glib-unix.h>

static json_t *change_to_json(const Wire__VerdictChange *change, Direction direction)
{
    const Wire__Run *run = change->run;
    bool has_score = run->has_score || change->score_after;
    bool is_done = direction == AS_DONE;
    return json_pack(
        "{sI so so ss? ss? so* so*}", "run", (json_int_t)run->id, "team", json_text(run->team),
        "problem", json_text(run->problem), is_done ? "before" : "after",
        verdict_code(run->verdict), is_done ? "after" : "before", verdict_code(change->after),
        is_done ? "score_before" : "score_after", has_score ? score_to_json(run->score) : NULL,
        is_done ? "score_after" : "score_before",
        has_score ? score_to_json(change->score_after) : NULL);
}

static json_t *rejudge_to_json(const Wire__Rejudge *rejudge)
{
    return json_pack("{sI ss sb so so so sI sI}", "rejudge", (json_int_t)rejudge->id, "state",
                     rejudge_state_name(rejudge->state), "applied",
                     rejudge->state == WIRE__REJUDGE_STATE__APPLIED, "author",
                     json_text(rejudge->author), "filter", json_text(rejudge->filter), "reason",
                     json_text(rejudge->reason), "count", (json_int_t)rejudge->run_count, "tried",
                     (json_int_t)rejudge->tried_count);
}

static void report_outcome(Invocation *invocation, const Model *model, const Wire__Rejudge *rejudge,
                           Direction direction, const char *conclusion)
{
    json_t *json = rejudge_to_json(rejudge);
    json_t *runs = json_array();
    for (size_t i = 0; i < rejudge->n_changes; i++)
        json_array_append_new(runs, change_to_json(rejudge->changes[i], direction));
    json_object_set_new(json, "runs", runs);
    json_object_set_new(json, "moves", moves_to_json(rejudge->moves, rejudge->n_moves, direction));
    size_t most_rows = invocation->json ? 0 : SIZE_MAX;
    g_autoptr(Page) page = page_new(LISTING_COLUMNS);
    effects_write_changes(page, model, rejudge, direction, most_rows);
    effects_write_moves(page, model, rejudge->moves, rejudge->n_moves, direction, most_rows);
    page_gap(page);
    page_write(page, STYLE_PLAIN, "%u run%s tried, %u with another verdict. %s",
               rejudge->tried_count, text_plural(rejudge->tried_count),
               effects_count_changes(model, rejudge), conclusion);
    listing_show(invocation, json, page);
}

static void report_skipped(Invocation *invocation, const Wire__Rejudge *started)
{
    json_t *skipped = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "skipped", skipped);
    for (size_t i = 0; i < started->n_skipped_runs; i++) {
        if (skipped)
            json_array_append_new(skipped, json_integer(started->skipped_runs[i]));
        else
            print_result("Run %u was skipped: it had no verdict yet.", started->skipped_runs[i]);
    }
}

/* A rejudge that this command has started, and must not leave open. */
typedef struct {
    Client *client;
    uint32_t id; /* 0 until the broker has answered. */
    bool is_interrupted;
    guint watches[3];
} RejudgeWait;

/* Discarding it also ends the wait for its trial. */
static gboolean on_interruption(void *data)
{
    RejudgeWait *attempt = data;
    if (attempt->id && !attempt->is_interrupted)
        link_send(attempt->client->link,
                  action_discard_rejudge(attempt->client->arena, attempt->id), NULL, NULL);
    attempt->is_interrupted = true;
    return G_SOURCE_CONTINUE;
}

static void watch_interruptions(RejudgeWait *attempt)
{
    static const int signals[G_N_ELEMENTS(attempt->watches)] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        attempt->watches[i] = g_unix_signal_add(signals[i], on_interruption, attempt);
}

static void attempt_clear(RejudgeWait *attempt)
{
    for (size_t i = 0; i < G_N_ELEMENTS(attempt->watches); i++)
        g_clear_handle_id(&attempt->watches[i], g_source_remove);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RejudgeWait, attempt_clear)

static Wire__Reply *await_and_decide(RejudgeWait *attempt, bool applies, GError **error)
{
    Link *link = attempt->client->link;
    Arena *arena = attempt->client->arena;
    uint32_t id = attempt->id;
    g_autoptr(GError) failure = NULL;
    if (!attempt->is_interrupted)
        wire_free(link_call(link, action_get_rejudge(arena, id, ANSWER_WHEN_DONE), &failure));
    Wire__Reply *decided = NULL;
    if (!attempt->is_interrupted && !failure)
        decided = link_call(
            link, (applies ? action_apply_rejudge : action_discard_rejudge)(arena, id), &failure);
    if (decided)
        return decided;
    bool is_online = link_state(link) == LINK_ONLINE;
    if (is_online)
        wire_free(link_call(link, action_discard_rejudge(arena, id), NULL));
    if (attempt->is_interrupted && is_online)
        error_set(error, ERROR_REFUSED,
                  "interrupted; rejudge %u is discarded, and nothing has changed", id);
    else if (failure)
        g_propagate_prefixed_error(error, g_steal_pointer(&failure), "rejudge %u: ", id);
    else
        error_set(error, ERROR_UNAVAILABLE, "interrupted while offline; rejudge %u is still open",
                  id);
    return NULL;
}

static bool run_rejudge(Invocation *invocation, GError **error)
{
    bool applies = invocation_has(invocation, "apply");
    const char *reason = invocation_option(invocation, "reason");
    if (applies && !reason)
        return error_set(error, ERROR_INPUT, "--apply needs --reason TEXT, for the record");
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    g_autofree char *filter = filter_join(invocation->arguments);
    Wire__Request *request =
        action_start_rejudge(client->arena, filter, reason ? reason : "A preview");
    request->start_rejudge->spares_accepted = invocation_has(invocation, "spare-accepted");
    g_auto(RejudgeWait) attempt = {.client = client};
    watch_interruptions(&attempt);
    g_autoptr(Wire__Reply) started = link_call(client->link, request, error);
    if (!started)
        return false;
    attempt.id = started->rejudge->id;
    report_skipped(invocation, started->rejudge);
    g_autoptr(Wire__Reply) decided = await_and_decide(&attempt, applies, error);
    if (decided)
        report_outcome(invocation, client->model, decided->rejudge, AS_DONE,
                       applies ? "Applied."
                               : "Nothing has changed; to change it, add --apply --reason TEXT.");
    return decided != NULL;
}

const Command rejudge_command = {
    .name = "jury rejudge",
    .usage = "FILTER…",
    .summary = "Judge runs again, as a preview or for good",
    .about = "Judges the matching runs again, behind fresh ones, and shows what would "
             "change.\nCtrl-C discards the rejudge.\n\n" FILTER_HELP,
    .example = "agon jury rejudge problem:C verdict:wa --apply --reason 'Test 9 was wrong'",
    .options =
        (const Option[]){
            {"apply", NULL, "Let the new verdicts stand"},
            {"spare-accepted", NULL, "Leave accepted runs as they are"},
            {"reason", "TEXT", "Why; it is kept with the verdicts"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_rejudge,
};

static bool run_rejudges(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Rejudge", "rejudge", SHOWN_AS_NUMBER},
        {"State", "state", SHOWN_AS_TEXT},
        {"Runs", "count", SHOWN_AS_NUMBER},
        {"By", "author", SHOWN_AS_TEXT},
        {"Filter", "filter", SHOWN_AS_TEXT},
        {"Reason", "reason", SHOWN_AS_TEXT},
        {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    json_t *rows = json_array();
    for (guint i = 0; i < client->model->rejudges->len; i++)
        json_array_append_new(rows, rejudge_to_json(client->model->rejudges->pdata[i]));
    listing_report(invocation, "rejudges", rows, columns, "No rejudges yet.");
    return true;
}

const Command rejudges_command = {
    .name = "jury rejudges",
    .summary = "List the rejudges, with their numbers",
    .example = "agon jury rejudges",
    .has_json = true,
    .run = run_rejudges,
};

static bool decide(Invocation *invocation, Wire__RejudgeState decision, GError **error)
{
    bool is_undoing = decision == WIRE__REJUDGE_STATE__UNDONE;
    bool previews = invocation_has(invocation, "preview");
    const char *reason = invocation_option(invocation, "reason");
    uint32_t id = 0;
    if (!listing_parse_id(invocation->arguments[0], "a rejudge's number; see agon jury rejudges",
                          &id, error))
        return false;
    if (is_undoing && !previews && !reason)
        return error_set(error, ERROR_INPUT, "add --reason TEXT, for the record");
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return false;
    Wire__Request *request = previews ? action_get_rejudge(client->arena, id, ANSWER_AT_ONCE)
                                      : action_decide_rejudge(client->arena, id, decision, reason);
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, error);
    if (!reply)
        return false;
    g_autofree char *conclusion =
        g_strdup_printf("Rejudge %u is %s%s.", id, previews ? "still " : "",
                        rejudge_state_name(reply->rejudge->state));
    report_outcome(invocation, client->model, reply->rejudge, is_undoing ? AS_UNDONE : AS_DONE,
                   conclusion);
    return true;
}

static bool run_apply(Invocation *invocation, GError **error)
{
    return decide(invocation, WIRE__REJUDGE_STATE__APPLIED, error);
}

static bool run_discard(Invocation *invocation, GError **error)
{
    return decide(invocation, WIRE__REJUDGE_STATE__DISCARDED, error);
}

static bool run_undo(Invocation *invocation, GError **error)
{
    return decide(invocation, WIRE__REJUDGE_STATE__UNDONE, error);
}

#define DECISION(verb, text, sample, verb_options, function)                                  \
    {                                                                                         \
        .name = "jury " verb, .usage = "NUMBER", .summary = (text),                           \
        .example = "agon jury " verb sample, .options = (verb_options), .least_arguments = 1, \
        .most_arguments = 1, .has_json = true, .run = (function)                              \
    }

static const Option apply_options[] = {PREVIEW_OPTION, {0}};
static const Option undo_options[] = {
    PREVIEW_OPTION, {"reason", "TEXT", "Why; it is kept in the log"}, {0}};

const Command apply_rejudge_command =
    DECISION("apply-rejudge", "Apply a rejudge that was left open", " 2", apply_options, run_apply);
const Command discard_rejudge_command =
    DECISION("discard-rejudge", "Discard a rejudge that was left open", " 2", NULL, run_discard);
const Command undo_rejudge_command =
    DECISION("undo-rejudge", "Bring back the verdicts from before a rejudge",
             " 2 --reason 'The old test was right'", undo_options, run_undo);
