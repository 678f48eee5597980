/* What clients may ask. A kind of request is one row and one function; its role, its contest and
 * its repetition are checked before the function is called. */
#pragma once

#include "broker/audience/audience.h"
#include "broker/reload.h"
#include "broker/session.h"

/* One request being answered. */
typedef struct {
    Ledger *ledger;
    Scheduler *scheduler;
    Reload *reload;
    GHashTable *sessions;
    Session *session;
    const Wire__Request *request;
    int64_t arrival_mono_ms;
    Audience audience; /* Its arena holds the reply. */
    Wire__Reply *reply;
    bool has_added_facts; /* So the reply is true only if the next commit succeeds. */
} Call;

typedef struct {
    Wire__Request__BodyCase body; /* 0 ends a family's list. */
    RoleSet roles;
    Wire__Reply__BodyCase reply; /* The field that `handle` fills, if any. */
    bool adds_facts;             /* Its reply is stored, and a retry gets that reply again. */
    /* NULL, or whether it can be answered yet. Until then it is asked after every change. */
    bool (*is_ready)(const Call *call);
    bool (*handle)(Call *call, GError **error);
} RequestSpec;

extern const RequestSpec session_requests[];
extern const RequestSpec file_requests[];
extern const RequestSpec run_requests[];
extern const RequestSpec clarification_requests[];
extern const RequestSpec rejudge_requests[];
extern const RequestSpec ruling_requests[];
extern const RequestSpec tester_requests[];

bool request_is_ready(const Call *call);

/* Sets the call's reply, which may be a failure. */
void request_answer(Call *call);
Wire__Reply *reply_failure(Arena *arena, uint64_t request_id, const GError *error);

/* For a question, an answer or a reason. */
bool request_check_text(const char *text, const char *what, GError **error);
