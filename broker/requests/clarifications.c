/* Questions, answers and announcements. */
#include "broker/ledger/log.h"
#include "broker/ledger/presence.h"
#include "broker/requests/requests.h"

#define MAX_WAITING_QUESTIONS 10

/* An empty label is the contest in general: problem -1. */
static bool find_subject(const Call *call, const char *label, int *out_problem, GError **error)
{
    *out_problem = *label ? audience_problem(&call->audience, label, error) : -1;
    return !*label || *out_problem >= 0;
}

static bool find_category(const Call *call, const char *name, const char **out, GError **error)
{
    const char *const *names = (const char *const *)call->ledger->settings->categories;
    size_t count = g_strv_length(call->ledger->settings->categories);
    int index = text_index_of(name, names, count);
    *out = index < 0 ? NULL : names[index];
    g_autofree char *choices = text_list_choices(names, count);
    return !*name || *out ||
           error_set(error, ERROR_INPUT, "\"%.64s\" is no category; there is %s", name,
                     count ? choices : "none");
}

static bool check_waiting(Call *call, GError **error)
{
    unsigned waiting = 0;
    for (guint i = 0; i < call->ledger->clarifications->len; i++) {
        const Clarification *each = call->ledger->clarifications->pdata[i];
        waiting += each->team == call->session->member && !each->answer;
    }
    return waiting < MAX_WAITING_QUESTIONS ||
           refuse(call, error, ERROR_REFUSED,
                  N_("{1} of your questions are waiting; ask again when the jury has answered"),
                  format_count(waiting).text);
}

static bool handle_ask(Call *call, GError **error)
{
    const Wire__Ask *ask = call->request->ask;
    int problem = -1;
    const char *category = NULL;
    if (!request_check_text(call, ask->text, "question", error) ||
        !find_subject(call, ask->problem, &problem, error) ||
        !find_category(call, ask->category, &category, error) || !check_waiting(call, error))
        return false;
    const Clarification *question =
        clarifications_add(call->ledger, problem, call->session->member, ask->text, category);
    call->reply->clarification = audience_clarification(&call->audience, question);
    return true;
}

static Clarification *find_open(const Call *call, const Wire__Answer *answer, GError **error)
{
    Clarification *question = request_question(call, answer->question, error);
    if (question && question->answer && !answer->is_correction) {
        error_set(error, ERROR_REFUSED, "%s has already answered: %s", question->answered_by,
                  question->answer);
        return NULL;
    }
    return question && request_check_claim(call, question, error) ? question : NULL;
}

static Clarification *start_announcement(const Call *call, const Wire__Answer *answer,
                                         GError **error)
{
    int problem = -1;
    const char *category = NULL;
    const Member *team =
        *answer->team ? request_member(call, answer->team, ROLE_BIT(ROLE_TEAM), error) : NULL;
    return (team || !*answer->team) && find_subject(call, answer->problem, &problem, error) &&
                   find_category(call, answer->category, &category, error)
               ? clarifications_add(call->ledger, problem, team, NULL, category)
               : NULL;
}

static void log_answer(const Call *call, const Clarification *clarification)
{
    const char *room = clarification->is_public ? NULL : clarification->room;
    const char *readers = room                       ? room
                          : clarification->is_public ? "all"
                                                     : clarification->team->account->login;
    log_add(call->ledger,
            (LogEntry){.author = call->session->member, .reason = clarification->answer},
            clarification->question ? "question %u is answered to %s%s"
                                    : "announcement %u goes to %s%s",
            clarification->id, room ? "the room " : "", readers);
}

static bool handle_answer(Call *call, GError **error)
{
    const Wire__Answer *answer = call->request->answer;
    if (!request_check_text(call, answer->text, answer->question ? "answer" : "announcement",
                            error))
        return false;
    const GPtrArray *teams = *answer->room ? request_room(call, answer->room, error) : NULL;
    if (*answer->room && !teams)
        return false;
    const char *room = teams ? ((const Member *)teams->pdata[0])->account->room : NULL;
    Clarification *clarification =
        (answer->question ? find_open : start_announcement)(call, answer, error);
    if (!clarification)
        return false;
    bool is_for_all = !clarification->team && !clarification->room && !room;
    bool is_public = is_for_all || (answer->is_public && answer->question);
    clarifications_answer(call->ledger, clarification, call->session->member, answer->text,
                          is_public, room);
    presence_release(call->ledger, NEWS_CLARIFICATIONS, clarification);
    log_answer(call, clarification);
    call->reply->clarification = audience_clarification(&call->audience, clarification);
    return true;
}

const RequestSpec clarification_requests[] = {
    {WIRE__REQUEST__BODY_ASK, ROLE_BIT(ROLE_TEAM), WIRE__REPLY__BODY_CLARIFICATION,
     .adds_facts = true, .handle = handle_ask},
    {WIRE__REQUEST__BODY_ANSWER, ROLES_JURY, WIRE__REPLY__BODY_CLARIFICATION, .adds_facts = true,
     .handle = handle_answer},
    {0},
};
