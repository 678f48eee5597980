/* Questions, answers and announcements from a shell. */
#include "console/commands/clarifications.h"

#include "console/client/actions.h"
#include "console/client/client.h"
#include "console/commands/commands.h"
#include "console/ui/panes/thread.h"
#include "shared/base/print.h"
#include "shared/base/translation.h"

static json_t *text_or_null(const char *text)
{
    return json_text(*text ? text : NULL);
}

json_t *clarification_to_json(const Wire__Clarification *item)
{
    return json_pack("{sI so so so so so sb}", "id", (json_int_t)item->id, "category",
                     text_or_null(item->category), "problem", text_or_null(item->problem), "team",
                     text_or_null(item->team), "question", text_or_null(item->question), "answer",
                     text_or_null(item->answer), "public", item->is_public);
}

/* Indented throughout, so that no text can pass for a heading. */
static void print_indented(const char *text)
{
    g_autoptr(GString) indented = g_string_new(text);
    g_string_replace(indented, "\n", "\n    ", 0);
    print_result("    %s", g_strchomp(indented->str));
}

static void print_clarification(const Wire__Clarification *item)
{
    print_result(_("%u. %s%s, at %s"), item->id,
                 *item->problem ? _("Problem ") : thread_about(item), item->problem,
                 format_clock_minutes(MAX(item->asked_contest_ms, 0)).text);
    if (*item->question) {
        print_result(_("  %s asked:"), *item->team ? item->team : _("A team"));
        print_indented(item->question);
    }
    if (!*item->answer) {
        print_result(_("  No answer yet."));
        return;
    }
    print_result(_("  The jury%s:"), item->is_public ? _(", to all teams") : "");
    print_indented(words_for_answer(item));
}

static bool run_messages(Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_CLARIFICATIONS, error);
    if (!client)
        return false;
    const GPtrArray *items = client->model->clarifications;
    json_t *list = invocation->json ? json_array() : NULL;
    json_object_set_new(invocation->json, "messages", list);
    for (guint i = 0; i < items->len; i++) {
        if (list)
            json_array_append_new(list, clarification_to_json(items->pdata[i]));
        else
            print_clarification(items->pdata[i]);
    }
    if (!list && items->len == 0)
        print_note(_("No questions or announcements yet."));
    return true;
}

const Command messages_command = {
    .name = "messages",
    .summary = N_("Print questions, answers and announcements"),
    .example = "agon messages",
    .has_json = true,
    .run = run_messages,
};

bool clarification_send(Invocation *invocation, const Wire__Request *request, GError **error)
{
    g_autoptr(Client) client = client_open(invocation, error);
    g_autoptr(Wire__Reply) reply = client ? link_call(client->link, request, error) : NULL;
    if (reply && invocation->json)
        json_object_update_new(invocation->json, clarification_to_json(reply->clarification));
    else if (reply)
        print_clarification(reply->clarification);
    return reply != NULL;
}

static const Option subject_options[] = {{"problem", "LABEL", N_("The problem that it is about")},
                                         {0}};

static bool run_ask(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_strjoinv(" ", invocation->arguments);
    return clarification_send(
        invocation, action_ask(arena, invocation_option(invocation, "problem"), text), error);
}

const Command ask_command = {
    .name = "ask",
    .usage = N_("TEXT"),
    .summary = N_("Ask the jury a question"),
    .example = "agon ask --problem C 'May the fence touch a tree?'",
    .options = subject_options,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_ask,
};
