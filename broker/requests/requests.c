#include "broker/requests/requests.h"

#include "shared/base/error.h"

#include <string.h>

static const RequestSpec *find_spec(const Wire__Request *request)
{
    static const RequestSpec *const families[] = {
        session_requests,       tester_requests,  file_requests,   run_requests,
        clarification_requests, rejudge_requests, ruling_requests,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const RequestSpec *spec = families[i]; spec->body; spec++)
            if (spec->body == request->body_case)
                return spec;
    return NULL;
}

static const RequestSpec *admit(const Call *call, GError **error)
{
    const Wire__Request *request = call->request;
    const RequestSpec *spec = find_spec(request);
    const Account *account = call->session->member->account;
    bool is_about_link = request->body_case == WIRE__REQUEST__BODY_HELLO ||
                         request->body_case == WIRE__REQUEST__BODY_PING;
    if (request->protocol != WIRE_PROTOCOL || !spec)
        error_set(error, ERROR_REFUSED,
                  "this program does not match the broker's, which is Agon " AGON_VERSION);
    else if (!is_about_link && strcmp(request->contest_id, call->ledger->contest_id) != 0)
        error_set(error, ERROR_REFUSED, "that was meant for a contest that is no longer served");
    else if (!(spec->roles & ROLE_BIT(account->role)))
        error_set(error, ERROR_REFUSED, "%s has the role %s, which may not do that", account->login,
                  role_names[account->role]);
    else
        return spec;
    return NULL;
}

bool request_is_ready(const Call *call)
{
    const RequestSpec *spec = admit(call, NULL);
    return !spec || !spec->is_ready || spec->is_ready(call);
}

static Wire__Reply *earlier_reply(const Call *call)
{
    g_autoptr(Rows) rows =
        store_read(call->ledger->store, "SELECT reply FROM replies WHERE login = ? AND request = ?",
                   TEXT(call->session->member->login), NUMBER((int64_t)call->request->id));
    g_autoptr(GBytes) packed = rows_next(rows) ? rows_blob(rows, 0) : NULL;
    return packed ? arena_unpack(call->audience.arena, &wire__reply__descriptor, packed) : NULL;
}

static void keep_reply(const Call *call)
{
    g_autoptr(GBytes) packed = wire_pack(call->reply);
    store_write(call->ledger->store, "INSERT INTO replies VALUES (?, ?, ?)",
                TEXT(call->session->member->login), NUMBER((int64_t)call->request->id),
                BLOB(packed));
}

static bool handle(Call *call, GError **error)
{
    const RequestSpec *spec = admit(call, error);
    if (!spec)
        return false;
    call->reply = spec->adds_facts ? earlier_reply(call) : NULL;
    if (call->reply)
        return true;
    call->reply = wire_new(call->audience.arena, reply);
    call->reply->request_id = call->request->id;
    call->reply->body_case = spec->reply;
    if (spec->handle && !spec->handle(call, error))
        return false;
    if (spec->adds_facts)
        keep_reply(call);
    call->has_added_facts = spec->adds_facts;
    return true;
}

void request_answer(Call *call)
{
    g_autoptr(GError) error = NULL;
    if (!handle(call, &error))
        call->reply = reply_failure(call->audience.arena, call->request->id, error);
}

Wire__Reply *reply_failure(Arena *arena, uint64_t request_id, const GError *error)
{
    Wire__Reply *reply = wire_new(arena, reply);
    reply->request_id = request_id;
    reply->body_case = WIRE__REPLY__BODY_FAILURE;
    reply->failure = wire_new(arena, failure);
    reply->failure->kind = error_kind(error);
    reply->failure->message = arena_text(arena, error->message);
    return reply;
}

bool request_check_text(const char *text, const char *what, GError **error)
{
    if (!text[strspn(text, " \t\r\n")])
        return error_set(error, ERROR_INPUT, "the %s is empty", what);
    if (strlen(text) > WIRE_MOST_TEXT_BYTES)
        return error_set(error, ERROR_INPUT, "the %s is longer than %s", what,
                         format_size(WIRE_MOST_TEXT_BYTES).text);
    return g_utf8_validate(text, -1, NULL) ||
           error_set(error, ERROR_INPUT, "the %s is not UTF-8 text", what);
}
