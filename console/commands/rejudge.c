#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
#include "console/words.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

static json_t *place_to_json(const Wire__Place *place)
{
    return json_pack("{so* sI sI so sI}", "rank", place->rank ? json_integer(place->rank) : NULL,
                     "solved", (json_int_t)place->solved, "penalty", (json_int_t)place->penalty_min,
                     "score", score_to_json(place->score), "time_ms", (json_int_t)place->time_ms);
}

static json_t *change_to_json(const Wire__VerdictChange *change)
{
    const Wire__Run *run = change->run;
    bool has_score = run->has_score || change->score_after;
    return json_pack("{sI so so ss? ss? so* so*}", "run", (json_int_t)run->id, "team",
                     json_text(run->team), "problem", json_text(run->problem), "before",
                     verdict_code(run->verdict), "after", verdict_code(change->after),
                     "score_before", has_score ? score_to_json(run->score) : NULL, "score_after",
                     has_score ? score_to_json(change->score_after) : NULL);
}

static void fill_json(json_t *json, const Wire__Rejudge *started, const Wire__Rejudge *rejudge)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < rejudge->n_changes; i++)
        json_array_append_new(runs, change_to_json(rejudge->changes[i]));
    json_t *moves = json_array();
    for (size_t i = 0; i < rejudge->n_moves; i++) {
        const Wire__Move *move = rejudge->moves[i];
        json_array_append_new(moves, json_pack("{so so so}", "team", json_text(move->team),
                                               "before", place_to_json(move->before), "after",
                                               place_to_json(move->after)));
    }
    json_t *skipped = json_array();
    for (size_t i = 0; i < started->n_skipped_runs; i++)
        json_array_append_new(skipped, json_integer(started->skipped_runs[i]));
    json_object_update_new(json,
                           json_pack("{sI sb so so so}", "rejudge", (json_int_t)rejudge->id,
                                     "applied", rejudge->state == WIRE__REJUDGE_STATE__APPLIED,
                                     "runs", runs, "moves", moves, "skipped", skipped));
}

static void print_move(const Model *model, const Wire__Move *move)
{
    Totals before = words_for_place(model, move->before);
    Totals after = words_for_place(model, move->after);
    g_autoptr(GString) steps = g_string_new(NULL);
    for (size_t i = 0; i < before.count; i++)
        g_string_append_printf(steps, ", %s %s -> %s", before.at[i].title, before.at[i].value.text,
                               after.at[i].value.text);
    print_result("%s: rank %s -> %s%s", move->team, words_for_rank(move->before->rank).text,
                 words_for_rank(move->after->rank).text, g_string_ascii_down(steps)->str);
}

static void print_outcome(const Model *model, const Wire__Rejudge *started,
                          const Wire__Rejudge *rejudge)
{
    for (size_t i = 0; i < started->n_skipped_runs; i++)
        print_result("Run %u was skipped: it had no verdict yet.", started->skipped_runs[i]);
    unsigned changed = 0;
    for (size_t i = 0; i < rejudge->n_changes; i++) {
        const Wire__VerdictChange *change = rejudge->changes[i];
        if (!change_matters(model, change))
            continue;
        changed++;
        print_result("Run %u, %s on %s: %s -> %s", change->run->id, change->run->team,
                     change->run->problem, words_before_change(model, change).text,
                     words_after_change(model, change).text);
    }
    for (size_t i = 0; i < rejudge->n_moves; i++)
        print_move(model, rejudge->moves[i]);
    print_result("%u run%s tried, %u with another verdict. %s", rejudge->run_count,
                 text_plural(rejudge->run_count), changed,
                 rejudge->state == WIRE__REJUDGE_STATE__APPLIED
                     ? "Applied."
                     : "Nothing has changed; to change it, add --apply --reason TEXT.");
}

static Wire__Reply *await_and_decide(Client *client, uint32_t id, bool applies, GError **error)
{
    g_autoptr(Wire__Reply) tried =
        link_call(client->link, action_get_rejudge(client->arena, id, ANSWER_WHEN_DONE), error);
    if (!tried)
        return NULL;
    if (!applies)
        return link_call(client->link, action_discard_rejudge(client->arena, id), error);
    Wire__Reply *applied = link_call(client->link, action_apply_rejudge(client->arena, id), error);
    if (!applied && link_state(client->link) == LINK_ONLINE)
        wire_free(link_call(client->link, action_discard_rejudge(client->arena, id), NULL));
    return applied;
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
    g_autoptr(Wire__Reply) started = link_call(
        client->link, action_start_rejudge(client->arena, filter, reason ? reason : "A preview"),
        error);
    g_autoptr(Wire__Reply) decided =
        started ? await_and_decide(client, started->rejudge->id, applies, error) : NULL;
    if (decided && invocation->json)
        fill_json(invocation->json, started->rejudge, decided->rejudge);
    else if (decided)
        print_outcome(client->model, started->rejudge, decided->rejudge);
    return decided != NULL;
}

const Command rejudge_command = {
    .name = "jury rejudge",
    .usage = "FILTER…",
    .summary = "Judge runs again, as a preview or for good",
    .about = "Judges the matching runs again, behind fresh ones, and shows what would "
             "change.\n\n" FILTER_HELP,
    .example = "agon jury rejudge problem:C verdict:wa --apply --reason 'Test 9 was wrong'",
    .options =
        (const Option[]){
            {"apply", NULL, "Let the new verdicts stand"},
            {"reason", "TEXT", "Why; it is kept with the verdicts"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_rejudge,
};
