/* Copying the contest to a standby. */
#include "broker/requests/requests.h"
#include "broker/standby/replication.h"

/* So long a Follow waits for a change. The empty answer tells the standby the time. */
#define QUIET_MS (1 * MS_PER_S)

static Follower *follower_of(const Call *call)
{
    return replication_follower(call->ledger->contest_folder->replication,
                                call->session->member->login);
}

static bool is_baseline_ready(const Call *call)
{
    return follower_is_baseline_made(follower_of(call), call->request->id);
}

static bool handle_get_baseline(Call *call, GError **error)
{
    const Baseline *baseline = follower_baseline(follower_of(call), error);
    if (!baseline)
        return false;
    call->reply->baseline = arena_clone(call->audience.arena, baseline->message);
    call->reply->baseline->id = call->request->id;
    call->reply->baseline->now_unix_ms = call->ledger->now_unix_ms;
    return true;
}

static bool handle_fetch_copy(Call *call, GError **error)
{
    const Wire__Fetch *fetch = call->request->fetch_copy;
    const Baseline *baseline = follower_baseline(follower_of(call), error);
    g_autoptr(GBytes) chunk =
        baseline ? baseline_read(baseline, fetch->digest, fetch->offset_bytes, error) : NULL;
    if (chunk)
        call->reply->chunk = arena_bytes(call->audience.arena, chunk);
    return chunk != NULL;
}

static bool confirm(Call *call, GError **error)
{
    return follower_confirm(follower_of(call), call->request->follow, error);
}

static bool are_changes_ready(const Call *call)
{
    return follower_has_changes(follower_of(call)) ||
           now_mono_ms() - call->arrival_mono_ms >= QUIET_MS;
}

static bool handle_follow(Call *call, GError **error)
{
    /* Again, since the queue may have been dropped while the request waited. */
    if (!confirm(call, error))
        return false;
    call->reply->changes = follower_changes(follower_of(call), call->audience.arena);
    call->reply->changes->now_unix_ms = call->ledger->now_unix_ms;
    return true;
}

#define STANDBYS ROLE_BIT(ROLE_STANDBY)

const RequestSpec standby_requests[] = {
    {WIRE__REQUEST__BODY_GET_BASELINE, STANDBYS, WIRE__REPLY__BODY_BASELINE,
     .is_ready = is_baseline_ready, .handle = handle_get_baseline},
    {WIRE__REQUEST__BODY_FETCH_COPY, STANDBYS, WIRE__REPLY__BODY_CHUNK,
     .handle = handle_fetch_copy},
    {WIRE__REQUEST__BODY_FOLLOW, STANDBYS, WIRE__REPLY__BODY_CHANGES, .begin = confirm,
     .is_ready = are_changes_ready, .handle = handle_follow},
    {0},
};
