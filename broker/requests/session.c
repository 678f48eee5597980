/* Opening a session, keeping it alive, and watching the contest. */
#include "broker/ledger/takeover.h"
#include "broker/ledger/traffic.h"
#include "broker/net/updates.h"
#include "broker/requests/requests.h"

static Wire__RunStamps *stamps_of_runs(Arena *arena, const Member *team)
{
    Wire__RunStamps *stamps = wire_new(arena, run_stamps);
    stamps->n_received_unix_ms = team->runs->len;
    stamps->received_unix_ms = arena_alloc(arena, team->runs->len, sizeof(int64_t));
    for (guint i = 0; i < team->runs->len; i++)
        stamps->received_unix_ms[i] = ((const Run *)team->runs->pdata[i])->received_unix_ms;
    return stamps;
}

static bool handle_hello(Call *call, GError **error)
{
    takeover_read_notices(call->ledger, call->request->hello);
    if (call->session->is_one_too_many)
        return refuse(call, error, ERROR_REFUSED,
                      N_("this account has {1} connections open; close one"),
                      format_count(TRAFFIC_MAX_CONNECTIONS).text);
    if (!session_admit(call->session, call->ledger, error))
        return false;
    Arena *arena = call->audience.arena;
    const Account *account = call->session->member->account;
    Wire__Welcome *welcome = call->reply->welcome = wire_new(arena, welcome);
    welcome->contest_id = arena_text(arena, call->ledger->contest_id);
    welcome->login = arena_text(arena, account->login);
    welcome->name = arena_text(arena, account->name);
    welcome->epoch = call->ledger->epoch;
    welcome->role = account->role;
    welcome->room = arena_text(arena, account->room);
    welcome->seat = arena_text(arena, account->seat);
    welcome->notice = takeover_sign_notice(call->ledger, arena);
    welcome->is_replaced = takeover_replaced_by_epoch(call->ledger) != 0;
    if (account->role == ROLE_TEAM)
        welcome->runs = stamps_of_runs(arena, call->session->member);
    return true;
}

/* The welcome of its next session sends the client on to the broker that has taken over. */
static bool handle_ping(Call *call, GError **error)
{
    if (!audience_is_jury(&call->audience) && takeover_replaced_by_epoch(call->ledger))
        session_cut(call->session);
    return true;
}

static bool is_look_ready(const Call *call)
{
    return !call->request->look->standings || boards_have_room(call->boards, &call->audience);
}

static bool handle_look(Call *call, GError **error)
{
    Wire__Look *look = call->request->look;
    g_autoptr(Filter) filter = *look->filter ? filter_parse(look->filter, error) : NULL;
    if (*look->filter && !filter)
        return false;
    Watch watch = {.look = look};
    call->reply->update = update_snapshot(&call->audience, call->boards, &watch, filter);
    if (look->keeps_watching)
        session_watch(call->session, call->ledger, watch);
    return true;
}

const RequestSpec session_requests[] = {
    {WIRE__REQUEST__BODY_PING, ROLES_ALL, .handle = handle_ping},
    {WIRE__REQUEST__BODY_HELLO, ROLES_ALL, WIRE__REPLY__BODY_WELCOME, .handle = handle_hello},
    {WIRE__REQUEST__BODY_LOOK, ROLES_ALL, WIRE__REPLY__BODY_UPDATE, .is_ready = is_look_ready,
     .handle = handle_look},
    {0},
};
