#include "broker/requests/requests.h"

#include "broker/ledger/takeover.h"
#include "broker/ledger/traffic.h"
#include "shared/wire/failure.h"

#include <inttypes.h>
#include <string.h>

static const RequestSpec *find_spec(const Wire__Request *request)
{
    static const RequestSpec *const families[] = {
        session_requests,       tester_requests,  file_requests,    run_requests,
        clarification_requests, rejudge_requests, ruling_requests,  exercise_requests,
        shelf_requests,         floor_requests,   account_requests, jury_work_requests,
        standby_requests,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const RequestSpec *spec = families[i]; spec->body; spec++)
            if (spec->body == request->body_case)
                return spec;
    return NULL;
}

static const RequestSpec *admit(Call *call, GError **error)
{
    const Wire__Request *request = call->request;
    const RequestSpec *spec = find_spec(request);
    const Account *account = call->session->member->account;
    bool is_about_link = request->body_case == WIRE__REQUEST__BODY_HELLO ||
                         request->body_case == WIRE__REQUEST__BODY_PING;
    if (request->protocol != WIRE_PROTOCOL || !spec)
        refuse(call, error, ERROR_REFUSED,
               N_("this program does not match the broker's, which is Agon {1}"), AGON_VERSION);
    else if (call->is_past_rate)
        refuse(call, error, ERROR_UNAVAILABLE,
               N_("this account sends more than {1} requests a second; wait a moment"),
               format_count(TRAFFIC_REQUESTS_PER_S).text);
    else if (!is_about_link && strcmp(request->contest_id, call->ledger->contest_id) != 0)
        error_set(error, ERROR_REFUSED,
                  N_("that was meant for a contest that is no longer served"));
    else if (spec->adds_facts && takeover_replaced_by_epoch(call->ledger))
        error_set(error, ERROR_UNAVAILABLE,
                  N_("not stored: a promoted copy has taken over from this broker; tell the jury"));
    else if (!call->session->is_admitted && request->body_case != WIRE__REQUEST__BODY_HELLO)
        error_set(error, ERROR_REFUSED, "this session was not admitted");
    else if (!(spec->roles & ROLE_BIT(account->role)))
        error_set(error, ERROR_REFUSED, "%s has the role %s, which may not do that", account->login,
                  role_names[account->role]);
    else
        return spec;
    return NULL;
}

static void fail(Call *call, const GError *error)
{
    call->reply = reply_failure(call->audience.arena, call->request->id, error);
    if (call->refusal)
        call->reply->failure = call->refusal;
}

const RequestSpec *request_begin(Call *call)
{
    g_autoptr(GError) error = NULL;
    const RequestSpec *spec = admit(call, &error);
    if (spec && (!spec->begin || spec->begin(call, &error)))
        return spec;
    fail(call, error);
    return NULL;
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
    store_write(call->ledger->store,
                "INSERT INTO replies (login, request, reply)"
                " VALUES (?, ?, ?)",
                TEXT(call->session->member->login), NUMBER((int64_t)call->request->id),
                BLOB(packed));
}

static bool make_reply(Call *call, const RequestSpec *spec, GError **error)
{
    call->reply = wire_new(call->audience.arena, reply);
    call->reply->request_id = call->request->id;
    call->reply->body_case = spec->reply;
    return !spec->handle || spec->handle(call, error);
}

static StoreWork *begin_work(const Call *call)
{
    const ProtobufCFieldDescriptor *kind = protobuf_c_message_descriptor_get_field(
        &wire__request__descriptor, call->request->body_case);
    g_autofree char *name =
        g_strdup_printf("the request \"%s\" from %s (id %" PRIx64 ")", kind->name,
                        call->session->member->login, call->request->id);
    return store_begin_work(call->ledger->store, name);
}

static bool add_facts(Call *call, const RequestSpec *spec, GError **error)
{
    /* Not a final refusal: a console keeps its run, and it is stored once the fault is mended. */
    g_autoptr(StoreWork) work = begin_work(call);
    if (!work)
        return error_set(error, ERROR_UNAVAILABLE,
                         N_("not stored: the broker has a fault; tell the jury"));
    /* A retry may arrive in the very turn of the first, whose commit may yet fail. */
    call->has_added_facts = true;
    call->reply = earlier_reply(call);
    if (call->reply)
        return call->reply->body_case == spec->reply ||
               error_set(error, ERROR_INPUT, "another kind of request has had this id");
    if (!ledger_has_room(call->ledger) && !audience_is_jury(&call->audience))
        return error_set(error, ERROR_UNAVAILABLE, NOT_STORED);
    if (!make_reply(call, spec, error))
        return false;
    keep_reply(call);
    return true;
}

bool request_answer(Call *call, const RequestSpec *spec)
{
    if (spec->is_ready && !spec->is_ready(call))
        return false;
    g_autoptr(GError) error = NULL;
    bool is_done =
        spec->adds_facts ? add_facts(call, spec, &error) : make_reply(call, spec, &error);
    if (!is_done || (spec->complete && !spec->complete(call, &error)))
        fail(call, error);
    return true;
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

bool request_refuse(Call *call, GError **error, ErrorKind kind, const char *pattern,
                    const char *const *arguments)
{
    Arena *arena = call->audience.arena;
    Wire__Failure *failure = call->refusal = wire_new(arena, failure);
    failure->kind = kind;
    failure->pattern = arena_text(arena, pattern);
    failure->arguments = arena_texts(arena, (char *const *)arguments, &failure->n_arguments);
    g_autofree char *words = failure_words(failure);
    failure->message = arena_text(arena, words);
    return error_set(error, kind, "%s", words);
}
