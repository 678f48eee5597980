/* The requests that only the jury and its volunteers make. A key on the dashboard and its shell
 * command both call these. A text may be NULL for none. */
#pragma once

#include "console/client/actions.h"
#include "shared/contest/account.h"
#include "shared/wire/keys.h"

/* What a request from action_rule would do. */
Wire__Request *action_preview(Arena *arena, const Wire__Request *rule);

/* Shows that the password was typed again, as an override needs. */
void action_prove(Arena *arena, Wire__Request *request, const char *login, const char *password,
                  const CurveKey *broker_key);

Wire__Request *action_decide_rejudge(Arena *arena, uint32_t rejudge, Wire__RejudgeState decision,
                                     const char *reason);

/* Who reads an answer besides the team that asked, or who reads an announcement. */
typedef struct {
    bool is_everyone;
    const char *room;
    const char *team;
} Readers;

/* A stock answer leads, and what was typed follows it. Either may be empty. Caller frees. */
char *answer_compose(const char *stock, const char *typed);

typedef enum { ANSWER_IS_FIRST, ANSWER_CORRECTS } AnswerTurn;
Wire__Request *action_answer(Arena *arena, uint32_t question, const char *text, Readers readers,
                             AnswerTurn turn);
Wire__Request *action_announce(Arena *arena, const char *problem, const char *category,
                               const char *text, Readers readers);

typedef enum { CLAIM_OF_QUESTION, CLAIM_OF_RUN } ClaimSubject;
typedef enum { CLAIM_TAKE, CLAIM_TAKE_OVER, CLAIM_RELEASE } ClaimMove;
Wire__Request *action_claim(Arena *arena, ClaimSubject subject, uint32_t id, ClaimMove move);

/* Confirms the tester's advice. */
Wire__Request *action_review(Arena *arena, uint32_t run);

#define USUAL_RERUN_TIMES 5
#define MAX_RERUN_TIMES 20
/* The testers end with NULL; with none, whichever is free. */
Wire__Request *action_rerun(Arena *arena, uint32_t run, uint32_t times, char *const *testers);

/* Turns a Submit into one in the team's name. */
void action_submit_for(Arena *arena, Wire__Request *submit, const char *team, int64_t contest_ms,
                       const char *reason);

/* What such a run would do to the standings if it were accepted. */
Wire__Request *action_preview_entry(Arena *arena, const Wire__Submit *submit);

Wire__Request *action_add_account(Arena *arena, const Account *account);
Wire__Request *action_reset_password(Arena *arena, const char *login);
Wire__Request *action_get_problem_report(Arena *arena, const char *problem);
Wire__Request *action_dismiss_alert(Arena *arena, const char *key);

Wire__Request *action_handle_task(Arena *arena, uint32_t task, Wire__TaskState state);
Wire__Request *action_print_again(Arena *arena, uint32_t task);

Wire__Request *action_look_as_public(Arena *arena); /* At the standings. */
