/* What clients may ask. A kind of request is one row and one function; its role, its contest and
 * its repetition are checked before the function is called. */
#pragma once

#include "broker/audience/audience.h"
#include "broker/folder/reload.h"
#include "broker/net/session.h"
#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"

#define NOT_STORED N_("not stored: the jury's machine cannot write to its disk; tell the jury")

/* One request being answered. */
typedef struct {
    Ledger *ledger;
    Scheduler *scheduler;
    Reload *reload;
    Boards *boards;
    Session *session;
    const Wire__Request *request;
    int64_t arrival_mono_ms;
    bool is_past_rate;
    Audience audience; /* Its arena holds the reply. */
    Wire__Reply *reply;
    Wire__Failure *refusal; /* See `refuse`. */
    bool has_added_facts;   /* So the reply is true only if the next commit succeeds. */
} Call;

typedef struct {
    Wire__Request__BodyCase body; /* 0 ends a family's list. */
    RoleSet roles;
    Wire__Reply__BodyCase reply; /* The field that `handle` fills, if any. */
    bool adds_facts;             /* Its reply is stored, and a retry gets that reply again. */
    /* NULL, or starts the work that the request waits for. */
    bool (*begin)(Call *call, GError **error);
    /* NULL, or whether it can be answered yet. Until then it is asked after every change. */
    bool (*is_ready)(const Call *call);
    bool (*handle)(Call *call, GError **error);
    /* NULL, or adds to the reply what is too large or too secret to be stored with it. */
    bool (*complete)(Call *call, GError **error);
} RequestSpec;

extern const RequestSpec session_requests[];
extern const RequestSpec file_requests[];
extern const RequestSpec run_requests[];
extern const RequestSpec clarification_requests[];
extern const RequestSpec rejudge_requests[];
extern const RequestSpec ruling_requests[];
extern const RequestSpec tester_requests[];
extern const RequestSpec exercise_requests[];
extern const RequestSpec shelf_requests[];
extern const RequestSpec floor_requests[];
extern const RequestSpec account_requests[];
extern const RequestSpec jury_work_requests[];
extern const RequestSpec standby_requests[];

/* The spec of a request that has just arrived; NULL if it is refused, and the call has its reply.
 */
const RequestSpec *request_begin(Call *call);

/* Sets the call's reply, which may be a failure; false if the request must wait. */
bool request_answer(Call *call, const RequestSpec *spec);
Wire__Reply *reply_failure(Arena *arena, uint64_t request_id, const GError *error);

/* Like error_set, for a contestant's console to translate: texts stand for {1} and {2}. */
#define refuse(call, error, kind, pattern, ...) \
    request_refuse(call, error, kind, pattern, (const char *[]){__VA_ARGS__, NULL})
bool request_refuse(Call *call, GError **error, ErrorKind kind, const char *pattern,
                    const char *const *arguments);

/* For a question, an answer or a reason. */
bool request_check_text(Call *call, const char *text, const char *what, GError **error);
bool request_check_claim(const Call *call, const void *item, GError **error); /* Not another's. */

/* Each gives NULL, and the error, if there is none such. */
Member *request_member(const Call *call, const char *login, RoleSet roles, GError **error);
const GPtrArray *request_room(const Call *call, const char *room, GError **error); /* Its teams. */
Run *request_run(const Call *call, uint32_t id, GError **error);
Clarification *request_question(const Call *call, uint32_t id, GError **error);
