/* Questions, answers and announcements. */
#include "broker/requests/requests.h"
#include "shared/base/error.h"

#define MOST_WAITING_QUESTIONS 10

/* An empty label is the contest in general: problem -1. */
static bool find_subject(const Call *call, const char *label, int *out_problem, GError **error)
{
    *out_problem = *label ? audience_problem(&call->audience, label, error) : -1;
    return !*label || *out_problem >= 0;
}

static bool check_waiting(const Call *call, GError **error)
{
    unsigned waiting = 0;
    for (guint i = 0; i < call->ledger->clarifications->len; i++) {
        const Clarification *each = call->ledger->clarifications->pdata[i];
        waiting += each->team == call->session->member && !each->answer;
    }
    return waiting < MOST_WAITING_QUESTIONS ||
           error_set(error, ERROR_REFUSED,
                     "%u of your questions are waiting; ask again when the jury has answered",
                     waiting);
}

static bool handle_ask(Call *call, GError **error)
{
    const Wire__Ask *ask = call->request->ask;
    int problem = -1;
    if (!request_check_text(ask->text, "question", error) ||
        !find_subject(call, ask->problem, &problem, error) || !check_waiting(call, error))
        return false;
    const Clarification *question =
        clarifications_add(call->ledger, problem, call->session->member, ask->text);
    call->reply->clarification = audience_clarification(&call->audience, question);
    return true;
}

static Clarification *find_question(const Call *call, const Wire__Answer *answer, GError **error)
{
    Clarification *question = clarifications_find(call->ledger, answer->question);
    if (!question)
        error_set(error, ERROR_INPUT, "there is no question %u", answer->question);
    else if (question->answer && !answer->is_correction)
        error_set(error, ERROR_REFUSED, "%s has already answered: %s", question->answered_by,
                  question->answer);
    else
        return question;
    return NULL;
}

static Clarification *start_announcement(const Call *call, const char *label, GError **error)
{
    int problem = -1;
    return find_subject(call, label, &problem, error)
               ? clarifications_add(call->ledger, problem, NULL, NULL)
               : NULL;
}

static bool handle_answer(Call *call, GError **error)
{
    const Wire__Answer *answer = call->request->answer;
    if (!request_check_text(answer->text, answer->question ? "answer" : "announcement", error))
        return false;
    Clarification *clarification = answer->question
                                       ? find_question(call, answer, error)
                                       : start_announcement(call, answer->problem, error);
    if (!clarification)
        return false;
    clarifications_answer(call->ledger, clarification, call->session->member, answer->text,
                          answer->is_public || !clarification->team);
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
