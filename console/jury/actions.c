#include "console/jury/actions.h"

Wire__Request *action_preview(Arena *arena, const Wire__Request *rule)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_PREVIEW);
    request->preview = rule->rule;
    return request;
}

Wire__Request *action_preview_entry(Arena *arena, const Wire__Submit *submit)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_PREVIEW);
    request->preview->kind = RULING_VERDICT;
    request->preview->team = submit->team;
    request->preview->problem = submit->problem;
    request->preview->contest_ms = submit->contest_ms;
    return request;
}

void action_prove(Arena *arena, Wire__Request *request, const char *login, const char *password,
                  const CurveKey *broker_key)
{
    CurveKey *proof = arena_alloc(arena, 1, sizeof *proof);
    *proof = password_proof(login, password, broker_key);
    request->proof = (ProtobufCBinaryData){sizeof proof->bytes, proof->bytes};
}

Wire__Request *action_decide_rejudge(Arena *arena, uint32_t rejudge, Wire__RejudgeState decision,
                                     const char *reason)
{
    Wire__Request *request = action_discard_rejudge(arena, rejudge);
    request->decide_rejudge->decision = decision;
    request->decide_rejudge->reason = arena_text(arena, reason);
    return request;
}

char *answer_compose(const char *stock, const char *typed)
{
    return g_strstrip(g_strconcat(stock, " ", typed, NULL));
}

Wire__Request *action_answer(Arena *arena, uint32_t question, const char *text, Readers readers,
                             AnswerTurn turn)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_ANSWER);
    request->answer->question = question;
    request->answer->text = arena_text(arena, text);
    request->answer->is_public = readers.is_everyone;
    request->answer->room = arena_text(arena, readers.room);
    request->answer->team = arena_text(arena, readers.team);
    request->answer->is_correction = turn == ANSWER_CORRECTS;
    return request;
}

Wire__Request *action_announce(Arena *arena, const char *problem, const char *category,
                               const char *text, Readers readers)
{
    Wire__Request *request = action_answer(arena, 0, text, readers, ANSWER_IS_FIRST);
    request->answer->problem = arena_text(arena, problem);
    request->answer->category = arena_text(arena, category);
    return request;
}

Wire__Request *action_claim(Arena *arena, ClaimSubject subject, uint32_t id, ClaimMove move)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_CLAIM);
    *(subject == CLAIM_OF_RUN ? &request->claim->run : &request->claim->question) = id;
    request->claim->takes_over = move == CLAIM_TAKE_OVER;
    request->claim->releases = move == CLAIM_RELEASE;
    return request;
}

Wire__Request *action_review(Arena *arena, uint32_t run)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REVIEW);
    request->review->run = run;
    return request;
}

Wire__Request *action_rerun(Arena *arena, uint32_t run, uint32_t times, char *const *testers)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_RERUN);
    request->rerun->run = run;
    request->rerun->times = times;
    request->rerun->testers = arena_texts(arena, testers, &request->rerun->n_testers);
    return request;
}

void action_submit_for(Arena *arena, Wire__Request *submit, const char *team, int64_t contest_ms,
                       const char *reason)
{
    submit->submit->team = arena_text(arena, team);
    submit->submit->contest_ms = contest_ms;
    submit->submit->reason = arena_text(arena, reason);
}

Wire__Request *action_add_account(Arena *arena, const Account *account)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_ADD_ACCOUNT);
    Wire__Account *added = request->add_account;
    added->login = arena_text(arena, account->login);
    added->name = arena_text(arena, account->name);
    added->role = account->role;
    added->organization = arena_text(arena, account->organization);
    added->group = arena_text(arena, account->group);
    added->room = arena_text(arena, account->room);
    added->seat = arena_text(arena, account->seat);
    return request;
}

Wire__Request *action_reset_password(Arena *arena, const char *login)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_RESET_PASSWORD);
    request->reset_password->name = arena_text(arena, login);
    return request;
}

Wire__Request *action_get_problem_report(Arena *arena, const char *problem)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_PROBLEM_REPORT);
    request->get_problem_report->name = arena_text(arena, problem);
    return request;
}

Wire__Request *action_dismiss_alert(Arena *arena, const char *key)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_DISMISS_ALERT);
    request->dismiss_alert->name = arena_text(arena, key);
    return request;
}

Wire__Request *action_handle_task(Arena *arena, uint32_t task, Wire__TaskState state)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_HANDLE_TASK);
    request->handle_task->task = task;
    request->handle_task->state = state;
    return request;
}

Wire__Request *action_print_again(Arena *arena, uint32_t task)
{
    Wire__Request *request = action_handle_task(arena, task, WIRE__TASK_STATE__WAITING);
    request->handle_task->prints_again = true;
    return request;
}

Wire__Request *action_look_as_public(Arena *arena)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_LOOK);
    request->look->standings = request->look->as_public = true;
    return request;
}
