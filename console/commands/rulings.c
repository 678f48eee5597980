/* The jury's rulings from a shell. A verb's arguments follow from its form; see ruling.h. */
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#include <string.h>

static bool parse_time(const char *text, int64_t *out_ms, GError **error)
{
    return duration_parse(text, 0, out_ms) ||
           error_set(error, ERROR_INPUT, "\"%s\" is not a time; write it like 20m or 1:30", text);
}

static bool parse_subject(const Invocation *invocation, char ***words, Wire__Ruling *ruling,
                          GError **error)
{
    switch (ruling_forms[ruling->kind].subject) {
    case ABOUT_INTERVAL:
        return parse_time(*(*words)++, &ruling->from_contest_ms, error) &&
               parse_time(*(*words)++, &ruling->to_contest_ms, error);
    case ABOUT_RUN:
    case ABOUT_RULING:
        return listing_parse_id(*(*words)++, "a number", &ruling->target, error);
    case ABOUT_TEAM:
    case ABOUT_ACCOUNT:
    case ABOUT_TEAM_OR_ROOM:
        *(invocation_has(invocation, "room") ? &ruling->room : &ruling->team) = **words;
        break;
    case ABOUT_PROBLEM:
        ruling->problem = **words;
        break;
    case ABOUT_CLOCK:
        return true;
    }
    ++*words;
    return true;
}

static bool parse_amount(const Invocation *invocation, const char *text, Wire__Ruling *ruling,
                         GError **error)
{
    ruling->has_amount = text != NULL;
    if (text && !ruling_amount_parse(ruling->kind, text, &ruling->amount, error))
        return false;
    ruling->amount *= invocation_has(invocation, "less") ? -1 : 1;
    return true;
}

/* An empty value must not pass for none, which would make the ruling about the whole. */
static bool parse_option(const Invocation *invocation, const char *name, char **out, GError **error)
{
    const char *value = invocation_option(invocation, name);
    if (value)
        *out = (char *)value;
    return !value || *value || error_set(error, ERROR_INPUT, "--%s is empty; name one", name);
}

static bool asks_for_outage(const Invocation *invocation)
{
    return invocation_has(invocation, "room") && g_strcmp0(invocation->arguments[1], "outage") == 0;
}

static bool parse_ruling(const Invocation *invocation, Wire__Ruling *ruling, GError **error)
{
    char **words = invocation->arguments;
    Verdict verdict = VERDICT_NONE;
    if (ruling_forms[ruling->kind].needs_reason && !*ruling->reason &&
        !invocation_has(invocation, "preview"))
        return error_set(error, ERROR_INPUT, "add --reason TEXT, for the record");
    if (!parse_subject(invocation, &words, ruling, error) ||
        (ruling->kind == RULING_VERDICT && !listing_parse_verdict(*words++, &verdict, error)))
        return false;
    ruling->verdict = verdict;
    if (ruling->kind == RULING_BIND && *words)
        ruling->address = *words++;
    if (!parse_option(invocation, "subtask", &ruling->subtask, error) ||
        !parse_option(invocation, "problem", &ruling->problem, error))
        return false;
    return asks_for_outage(invocation) || parse_amount(invocation, *words, ruling, error);
}

static bool measure_outage(Client *client, Wire__Ruling *ruling, GError **error)
{
    if (!client_look(client, LOOK_AT_OPERATIONS, error))
        return false;
    const Wire__Health *health = client->model->health;
    for (size_t i = 0; health && i < health->n_alerts; i++) {
        const Wire__Alert *alert = health->alerts[i];
        if (alert->kind == WIRE__ALERT_KIND__ROOM_OUTAGE && alert->is_over &&
            logins_match(alert->room, ruling->room)) {
            ruling->has_amount = true;
            ruling->amount = alert_outage_ms(alert);
            return true;
        }
    }
    return error_set(error, ERROR_REFUSED,
                     "no alert tells that %s is back from an outage; give the time itself",
                     ruling->room);
}

static json_t *ruling_to_json(const Wire__Ruling *ruling)
{
    return json_pack("{sI ss sI so so so sb}", "ruling", (json_int_t)ruling->id, "kind",
                     ruling_forms[ruling->kind % RULING_KIND_COUNT].name, "contest_time_ms",
                     (json_int_t)ruling->contest_ms, "author", json_text(ruling->author), "effect",
                     json_text(ruling->effect), "reason", json_text(ruling->reason), "undone",
                     ruling->is_undone);
}

static json_t *preview_to_json(const Wire__Preview *preview)
{
    json_t *checklist = json_array();
    for (size_t i = 0; i < preview->n_checklist; i++) {
        const Wire__Check *check = preview->checklist[i];
        json_array_append_new(checklist,
                              json_pack("{so sb sb}", "text", json_text(check->text), "met",
                                        check->is_met, "required", check->is_required));
    }
    return json_pack("{sb so so so so}", "preview", true, "effect", json_text(preview->effect),
                     "moves", moves_to_json(preview->moves, preview->n_moves, AS_DONE),
                     "duration_ms",
                     preview->contest ? json_integer(preview->contest->duration_ms) : json_null(),
                     "checklist", checklist);
}

static bool show_preview(Invocation *invocation, Client *client, const Wire__Request *request,
                         GError **error)
{
    g_autoptr(Wire__Reply) reply =
        client_look(client, LOOK_AT_CONTEST, error)
            ? link_call(client->link, action_preview(client->arena, request), error)
            : NULL;
    if (!reply)
        return false;
    g_autoptr(Page) page = page_new(LISTING_COLUMNS);
    page_write(page, STYLE_PLAIN, "Nothing has changed. Without --preview, %s.",
               reply->preview->effect);
    effects_write_preview(page, client->model, request->rule->kind, reply->preview, SIZE_MAX);
    listing_show(invocation, preview_to_json(reply->preview), page);
    return true;
}

static bool run_ruling(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    RulingKind kind = ruling_kind_parse(invocation->name + strlen("jury "));
    Wire__Request *request = action_rule(arena, kind, invocation_option(invocation, "reason"));
    g_autoptr(Client) client =
        parse_ruling(invocation, request->rule, error) ? client_open(invocation, error) : NULL;
    if (!client || (asks_for_outage(invocation) && !measure_outage(client, request->rule, error)))
        return false;
    if (invocation_has(invocation, "preview"))
        return show_preview(invocation, client, request, error);
    if (kind == RULING_VERDICT && !listing_prove(client, request, error))
        return false;
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, error);
    if (reply)
        listing_tell(invocation, ruling_to_json(reply->ruling), "Ruling %u: %s.", reply->ruling->id,
                     reply->ruling->effect);
    return reply != NULL;
}

#define REASON                                              \
    {                                                       \
        "reason", "TEXT", "Why; it is kept with the ruling" \
    }
static const Option plain_options[] = {REASON, PREVIEW_OPTION, {0}};
static const Option signed_options[] = {
    {"less", NULL, "Take it away instead"}, REASON, PREVIEW_OPTION, {0}};
static const Option override_options[] = {
    {"subtask", "NAME", "SCORE is this subtask's, not the run's total"},
    REASON,
    PREVIEW_OPTION,
    {0}};
static const Option points_options[] = {{"problem", "LABEL", "Change this problem's cell"},
                                        {"less", NULL, "Take them away instead"},
                                        REASON,
                                        PREVIEW_OPTION,
                                        {0}};
static const Option room_options[] = {
    {"room", NULL, "TEAM is a room; TIME may then be \"outage\", as its alert gives it"},
    REASON,
    PREVIEW_OPTION,
    {0}};

#define VERB(verb, arguments, least, most, verb_options, text, sample)                            \
    {                                                                                             \
        .name = "jury " verb, .usage = (arguments), .summary = (text),                            \
        .example = "agon jury " verb sample, .options = (verb_options),                           \
        .least_arguments = (least), .most_arguments = (most), .has_json = true, .run = run_ruling \
    }

const Command ruling_commands[RULING_KIND_COUNT] = {
    VERB("start", NULL, 0, 0, plain_options, "Start the contest now", ""),
    VERB("hold", NULL, 0, 0, plain_options, "Make a scheduled start wait for the jury", ""),
    VERB("pause", NULL, 0, 0, plain_options, "Stop the clock", " --reason 'Fire alarm'"),
    VERB("resume", NULL, 0, 0, plain_options, "Let the clock go on", ""),
    VERB("extend", "TIME", 1, 1, signed_options, "Move the end for everyone", " 20m"),
    VERB("remove-interval", "FROM TO", 2, 2, plain_options, "Take past time out of the contest",
         " 1:00 1:20 --reason 'Power cut'"),
    VERB("extra-time", "TEAM TIME", 2, 2, room_options, "Move the end for a team or a room",
         " --room 'Lab 2' 15m --reason 'Power cut'"),
    VERB("freeze", NULL, 0, 0, plain_options, "Freeze the public standings now", ""),
    VERB("thaw", NULL, 0, 0, plain_options, "Show everyone the true standings", ""),
    VERB("finalize", NULL, 0, 0, plain_options, "Declare the results final", ""),
    VERB("analysis", NULL, 0, 0, plain_options, "Let teams see the tests and practise", ""),
    VERB("override", "RUN VERDICT [SCORE]", 2, 3, override_options,
         "Give a run another verdict; asks for your password", " 125 AC --reason 'Appeal upheld'"),
    VERB("ignore", "RUN", 1, 1, plain_options, "Leave a run out of the standings",
         " 125 --reason 'Sent to the wrong problem'"),
    VERB("penalty", "TEAM MINUTES", 2, 2, signed_options, "Change a team's penalty",
         " team07 20 --less --reason 'Bad test'"),
    VERB("points", "TEAM POINTS", 2, 2, points_options, "Change a team's score",
         " team07 5 --problem C --reason 'Appeal upheld'"),
    VERB("withdraw", "PROBLEM", 1, 1, plain_options, "Take a problem out of the scoring",
         " F --reason 'No valid solution'"),
    VERB("disqualify", "TEAM", 1, 1, plain_options, "Take a team out of the ranking",
         " team07 --reason 'Used a phone'"),
    VERB("undo", "RULING", 1, 1, plain_options, "Take a ruling back", " 3 --reason 'Wrong team'"),
    VERB("hold-judging", "PROBLEM", 1, 1, plain_options, "Let a problem's runs wait", " C"),
    VERB("resume-judging", "PROBLEM", 1, 1, plain_options, "Judge a held problem's runs again",
         " C"),
    VERB("time-limit", "PROBLEM TIME", 2, 2, plain_options, "Change a problem's time limit",
         " C 2.5s --reason 'Slow testers'"),
    VERB("memory-limit", "PROBLEM SIZE", 2, 2, plain_options, "Change a problem's memory limit",
         " C 512MiB --reason 'As printed'"),
    VERB("disable", "LOGIN", 1, 1, plain_options, "Shut an account out, or revoke a tester",
         " team07 --reason 'Left the room'"),
    VERB("enable", "LOGIN", 1, 1, plain_options, "Let a disabled account in again", " team07"),
    VERB("unbind", "LOGIN", 1, 1, plain_options, "Let a team move to another machine", " team07"),
    VERB("bind", "LOGIN [ADDRESS]", 1, 2, plain_options,
         "Move a team back to a machine that it has left", " team07 192.0.2.17"),
    VERB("drain", "TESTER", 1, 1, plain_options, "Give a tester no more work", " tester1"),
    VERB("undrain", "TESTER", 1, 1, plain_options, "Give a drained tester work again", " tester1"),
};

static bool run_rulings(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Ruling", "ruling", SHOWN_AS_NUMBER}, {"At", "contest_time_ms", SHOWN_AS_CLOCK},
        {"By", "author", SHOWN_AS_TEXT},       {"Effect", "effect", SHOWN_AS_TEXT},
        {"Reason", "reason", SHOWN_AS_TEXT},   {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    json_t *rows = json_array();
    for (guint i = 0; i < client->model->rulings->len; i++) {
        const Wire__Ruling *ruling = client->model->rulings->pdata[i];
        json_t *row = ruling_to_json(ruling);
        if (ruling->is_undone && !invocation->json)
            json_object_set_new(row, "effect", json_sprintf("(undone) %s", ruling->effect));
        json_array_append_new(rows, row);
    }
    listing_report(invocation, "rulings", rows, columns, "No rulings yet.");
    return true;
}

const Command rulings_command = {
    .name = "jury rulings",
    .summary = "List the rulings, with their numbers",
    .example = "agon jury rulings",
    .has_json = true,
    .run = run_rulings,
};

static bool run_explain(Invocation *invocation, GError **error)
{
    char *const *words = invocation->arguments;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply =
        listing_call(invocation, action_explain(arena, words[0], words[1]), error);
    if (reply)
        listing_tell(invocation, json_pack("{so}", "explanation", json_text(reply->explanation)),
                     "%s", reply->explanation);
    return reply != NULL;
}

const Command explain_command = {
    .name = "jury explain",
    .usage = "TEAM PROBLEM",
    .summary = "Tell how a cell of the standings comes about",
    .example = "agon jury explain team07 C",
    .least_arguments = 2,
    .most_arguments = 2,
    .has_json = true,
    .run = run_explain,
};
