/* The jury's side of clarifications, from a shell. */
#include "console/commands/clarifications.h"
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#define QUESTION_NUMBER "a question's number; see agon jury questions"

static json_t *question_to_json(const Wire__Clarification *thread)
{
    json_t *json = clarification_to_json(thread);
    json_object_update_new(
        json, json_pack("{sI so so so so}", "contest_time_ms", (json_int_t)thread->asked_contest_ms,
                        "category", listing_text(thread->category), "room",
                        listing_text(thread->room), "claimed_by", listing_text(thread->claimed_by),
                        "answered_by", listing_text(thread->answered_by)));
    return json;
}

static bool run_questions(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Number", "id", SHOWN_AS_NUMBER},       {"At", "contest_time_ms", SHOWN_AS_CLOCK},
        {"Team", "team", SHOWN_AS_TEXT},         {"Problem", "problem", SHOWN_AS_TEXT},
        {"Category", "category", SHOWN_AS_TEXT}, {"Claimed by", "claimed_by", SHOWN_AS_TEXT},
        {"Question", "question", SHOWN_AS_TEXT}, {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client || !client_look(client, LOOK_AT_CLARIFICATIONS, error))
        return false;
    json_t *rows = json_array();
    for (guint i = 0; i < client->model->clarifications->len; i++) {
        const Wire__Clarification *thread = client->model->clarifications->pdata[i];
        if (*thread->question && (!*thread->answer || invocation_has(invocation, "all")))
            json_array_append_new(rows, question_to_json(thread));
    }
    listing_report(invocation, "questions", rows, columns, "No questions are waiting.");
    return true;
}

const Command questions_command = {
    .name = "jury questions",
    .summary = "List the waiting questions, the oldest first",
    .example = "agon jury questions",
    .options = (const Option[]){{"all", NULL, "Also those that have an answer"}, {0}},
    .has_json = true,
    .run = run_questions,
};

static bool run_claim(Invocation *invocation, GError **error)
{
    bool is_run = invocation_has(invocation, "run");
    ClaimMove move = invocation_has(invocation, "release")     ? CLAIM_RELEASE
                     : invocation_has(invocation, "take-over") ? CLAIM_TAKE_OVER
                                                               : CLAIM_TAKE;
    uint32_t id = 0;
    if (!listing_parse_id(invocation->arguments[0], is_run ? "a run's number" : QUESTION_NUMBER,
                          &id, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply = listing_call(
        invocation, action_claim(arena, is_run ? CLAIM_OF_RUN : CLAIM_OF_QUESTION, id, move),
        error);
    if (reply)
        listing_tell(invocation, json_pack("{sb}", "claimed", move != CLAIM_RELEASE),
                     "%s %u is %s.", is_run ? "Run" : "Question", id,
                     move == CLAIM_RELEASE ? "free" : "yours");
    return reply != NULL;
}

const Command claim_command = {
    .name = "jury claim",
    .usage = "NUMBER",
    .summary = "Keep other judges off a question or a run in review",
    .about =
        "Keeps other judges off a question, or a run in review: for 10 minutes, and after that\n"
        "while your dashboard is open.",
    .example = "agon jury claim 3 --take-over",
    .options =
        (const Option[]){
            {"run", NULL, "The number is a run's"},
            {"take-over", NULL, "Even if another judge has it"},
            {"release", NULL, "Give it up"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_claim,
};

static bool run_announce(Invocation *invocation, GError **error)
{
    Readers readers = {.room = invocation_option(invocation, "room"),
                       .team = invocation_option(invocation, "team")};
    readers.is_everyone = !readers.room && !readers.team;
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_strjoinv(" ", invocation->arguments);
    return clarification_send(invocation,
                              action_announce(arena, invocation_option(invocation, "problem"),
                                              invocation_option(invocation, "category"), text,
                                              readers),
                              error);
}

const Command announce_command = {
    .name = "jury announce",
    .usage = "TEXT",
    .summary = "Tell all teams something, or a room, or one team",
    .example = "agon jury announce 'The printer is next to the door.'",
    .options =
        (const Option[]){
            {"problem", "LABEL", "The problem that it is about"},
            {"category", "NAME", "Or one of the contest's categories"},
            {"room", "NAME", "To this room alone"},
            {"team", "LOGIN", "To this team alone"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_announce,
};

/* Empty without --stock. Caller frees. */
static char *stock_answer(const Invocation *invocation, GError **error)
{
    if (!invocation_has(invocation, "stock"))
        return g_strdup("");
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CONTEST, error);
    if (!client)
        return NULL;
    const Wire__Contest *contest = client->model->contest;
    uint32_t number = 0;
    if (invocation_count(invocation, "stock", 1, (uint32_t)contest->n_stock_answers, &number,
                         error))
        return g_strdup(contest->stock_answers[number - 1]);
    for (size_t i = 0; i < contest->n_stock_answers; i++)
        print_note("%zu. %s", i + 1, contest->stock_answers[i]);
    return NULL;
}

static bool run_answer(Invocation *invocation, GError **error)
{
    uint32_t question = 0;
    if (!listing_parse_id(invocation->arguments[0], QUESTION_NUMBER, &question, error))
        return false;
    g_autofree char *stock = stock_answer(invocation, error);
    if (!stock)
        return false;
    g_autofree char *typed = g_strjoinv(" ", invocation->arguments + 1);
    g_autofree char *text = answer_compose(stock, typed);
    if (!*text)
        return error_set(error, ERROR_INPUT, "give the answer's text, or --stock NUMBER");
    Readers readers = {.is_everyone = invocation_has(invocation, "all"),
                       .room = invocation_option(invocation, "room")};
    AnswerTurn turn = invocation_has(invocation, "correct") ? ANSWER_CORRECTS : ANSWER_IS_FIRST;
    g_autoptr(Arena) arena = arena_new();
    return clarification_send(invocation, action_answer(arena, question, text, readers, turn),
                              error);
}

const Command answer_command = {
    .name = "jury answer",
    .usage = "NUMBER [TEXT]",
    .summary = "Answer a question that `agon jury questions` lists",
    .example = "agon jury answer 3 --all 'Yes, it may.'",
    .options =
        (const Option[]){
            {"all", NULL, "Show question and answer to all teams, without the asker's name"},
            {"room", "NAME", "Show them to this room"},
            {"stock", "NUMBER", "Begin with one of the contest's stock answers, from 1"},
            {"correct", NULL, "Replace an earlier answer"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_answer,
};
