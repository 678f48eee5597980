/* The names of states, the same on a screen, in a shell and in JSON. */
#pragma once

#include "console/client/words.h"
#include "shared/contest/account.h"

const char *rejudge_state_name(Wire__RejudgeState state);
const char *task_kind_name(Wire__TaskKind kind);
const char *task_state_name(Wire__TaskState state);
const char *alert_kind_name(Wire__AlertKind kind);
const char *presence_name(Wire__Presence presence);
const char *account_role_name(const Wire__Account *account);

#define ROLES_BUT_TESTERS (ROLES_ALL & ~ROLE_BIT(ROLE_TESTER))

/* Of these roles: the teams by room and seat, and then the others. The array holds loans. */
GPtrArray *accounts_in_order(const Model *model, RoleSet roles);

/* The runs that have no verdict yet. */
typedef struct {
    unsigned queued, testing, in_review;
} QueueCounts;

void backlog_count(QueueCounts *backlog, const Wire__Run *run);

/* Whether it still needs someone. */
bool task_is_open(const Wire__Task *task);
char *task_describe(const Wire__Task *task); /* "C, red, the first solve". Caller frees. */

/* In whole seconds, as the alert words it: the extra time that makes up for it. */
int64_t alert_outage_ms(const Wire__Alert *alert);
#define OUTAGE_REASON "The room was cut off for this long"
