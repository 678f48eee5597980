/* The jury's rulings from a shell. A verb's arguments follow from its form; see ruling.h. */
#include "console/actions.h"
#include "console/client.h"
#include "console/commands/commands.h"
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
    guint64 number = 0;
    switch (ruling_forms[ruling->kind].subject) {
    case ABOUT_INTERVAL:
        return parse_time(*(*words)++, &ruling->from_contest_ms, error) &&
               parse_time(*(*words)++, &ruling->to_contest_ms, error);
    case ABOUT_RUN:
    case ABOUT_RULING:
        if (!g_ascii_string_to_unsigned(**words, 10, 1, UINT32_MAX, &number, NULL))
            return error_set(error, ERROR_INPUT, "\"%s\" is not a number", **words);
        ruling->target = (uint32_t)number;
        break;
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

static bool parse_ruling(const Invocation *invocation, Wire__Ruling *ruling, GError **error)
{
    char **words = invocation->arguments;
    if (ruling_forms[ruling->kind].needs_reason && !*ruling->reason)
        return error_set(error, ERROR_INPUT, "add --reason TEXT, for the record");
    if (!parse_subject(invocation, &words, ruling, error))
        return false;
    if (ruling->kind == RULING_VERDICT)
        ruling->verdict = verdict_parse(*words++);
    return parse_amount(invocation, *words, ruling, error);
}

static json_t *ruling_to_json(const Wire__Ruling *ruling)
{
    return json_pack("{sI ss sI so so so sb}", "ruling", (json_int_t)ruling->id, "kind",
                     ruling_forms[ruling->kind % RULING_KIND_COUNT].name, "contest_time_ms",
                     (json_int_t)ruling->contest_ms, "author", json_text(ruling->author), "effect",
                     json_text(ruling->effect), "reason", json_text(ruling->reason), "undone",
                     ruling->is_undone);
}

static bool run_ruling(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    RulingKind kind = ruling_kind_parse(invocation->name + strlen("jury "));
    Wire__Request *request = action_rule(arena, kind, invocation_option(invocation, "reason"));
    g_autoptr(Client) client =
        parse_ruling(invocation, request->rule, error) ? client_open(invocation, error) : NULL;
    g_autoptr(Wire__Reply) reply = client ? link_call(client->link, request, error) : NULL;
    if (reply && invocation->json)
        json_object_update_new(invocation->json, ruling_to_json(reply->ruling));
    else if (reply)
        print_result("Ruling %u: %s.", reply->ruling->id, reply->ruling->effect);
    return reply != NULL;
}

#define REASON                                              \
    {                                                       \
        "reason", "TEXT", "Why; it is kept with the ruling" \
    }
static const Option plain_options[] = {REASON, {0}};
static const Option signed_options[] = {{"less", NULL, "Take it away instead"}, REASON, {0}};
static const Option room_options[] = {{"room", NULL, "The first argument is a room"}, REASON, {0}};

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
    VERB("override", "RUN VERDICT [SCORE]", 2, 3, plain_options, "Give a run another verdict",
         " 125 AC --reason 'Appeal upheld'"),
    VERB("ignore", "RUN", 1, 1, plain_options, "Leave a run out of the standings",
         " 125 --reason 'Sent to the wrong problem'"),
    VERB("penalty", "TEAM MINUTES", 2, 2, signed_options, "Change a team's penalty",
         " team07 20 --less --reason 'Bad test'"),
    VERB("points", "TEAM POINTS", 2, 2, signed_options, "Change a team's score",
         " team07 5 --reason 'Appeal upheld'"),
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
    VERB("drain", "TESTER", 1, 1, plain_options, "Give a tester no more work", " tester1"),
    VERB("undrain", "TESTER", 1, 1, plain_options, "Give a drained tester work again", " tester1"),
};

static void print_rulings(const GPtrArray *rulings)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "Ruling", ALIGN_RIGHT);
    table_add_column(table, "At", ALIGN_RIGHT);
    table_add_column(table, "By", ALIGN_LEFT);
    table_add_column(table, "Effect", ALIGN_LEFT);
    table_add_column(table, "Reason", ALIGN_LEFT);
    for (guint i = 0; i < rulings->len; i++) {
        const Wire__Ruling *ruling = rulings->pdata[i];
        table_add_cell(table, "%u", ruling->id);
        table_add_cell(table, "%s", format_clock_minutes(MAX(ruling->contest_ms, 0)).text);
        table_add_cell(table, "%s", ruling->author);
        table_add_cell(table, "%s%s", ruling->is_undone ? "(undone) " : "", ruling->effect);
        table_add_cell(table, "%s", ruling->reason);
    }
    table_print(table);
}

static bool run_rulings(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    const GPtrArray *rulings = client->model->rulings;
    json_t *list = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "rulings", list);
    for (guint i = 0; list && i < rulings->len; i++)
        json_array_append_new(list, ruling_to_json(rulings->pdata[i]));
    if (!list)
        print_rulings(rulings);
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
    g_autoptr(Client) client = client_open(invocation, error);
    char *const *words = invocation->arguments;
    g_autoptr(Wire__Reply) reply =
        client ? link_call(client->link, action_explain(client->arena, words[0], words[1]), error)
               : NULL;
    if (reply && invocation->json)
        json_object_set_new(invocation->json, "explanation", json_text(reply->explanation));
    else if (reply)
        print_result("%s", reply->explanation);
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
