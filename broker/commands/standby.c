#include "broker/commands/commands.h"
#include "broker/folder/contest_folder.h"
#include "broker/ledger/wall_clock.h"
#include "broker/net/port.h"
#include "broker/standby/replica.h"
#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/wire/link.h"

#include <string.h>

/* Each try costs the broker a snapshot, so they grow rarer. */
#define MAX_RETRY_MS (30 * MS_PER_S)

typedef struct {
    Replica *replica;
    Link *link;
    const bool *is_told_to_stop;
    int64_t boot_unix_ms; /* The broker's time at which this machine's uptime was 0. */
    Wire__Reply *reply;
    GError *refusal;
} Standby;

static void on_state(Link *link, LinkState state, void *unused)
{
    g_autoptr(GError) trouble = state == LINK_ONLINE ? NULL : link_trouble(link);
    if (state == LINK_ONLINE)
        print_log("connected to the broker as %s", link_welcome(link)->login);
    else if (link_welcome(link))
        print_log("lost the broker; %s", state == LINK_REFUSED ? trouble->message : "trying again");
}

static void on_reply(Wire__Reply *reply, const GError *error, void *data)
{
    Standby *standby = data;
    standby->reply = reply;
    standby->refusal = error ? g_error_copy(error) : NULL;
    replica_note_contact(standby->replica);
}

/* Unlike link_call, it waits for as long as the broker is away. */
static Wire__Reply *ask(Standby *standby, const Wire__Request *request, GError **error)
{
    link_send(standby->link, request, on_reply, standby);
    while (!standby->reply && !standby->refusal && !*standby->is_told_to_stop)
        g_main_context_iteration(NULL, true);
    link_cancel(standby->link, standby);
    if (standby->refusal)
        g_propagate_error(error, g_steal_pointer(&standby->refusal));
    else if (!standby->reply)
        error_set(error, ERROR_UNAVAILABLE, "told to stop");
    return g_steal_pointer(&standby->reply);
}

/* The broker read its clock between our question and its answer. Keeping the estimate within those
 * bounds follows a drift, and is not misled by an answer that was slow to arrive. */
static void note_time(Standby *standby, int64_t broker_unix_ms, int64_t asked_uptime_ms)
{
    int64_t least_ms = broker_unix_ms - wall_clock_uptime_ms();
    standby->boot_unix_ms =
        CLAMP(standby->boot_unix_ms, least_ms, broker_unix_ms - asked_uptime_ms);
}

static GBytes *fetch_part(const char *digest, int64_t offset_bytes, void *standby, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_FETCH_COPY);
    request->fetch_copy->digest = arena_text(arena, digest);
    request->fetch_copy->offset_bytes = offset_bytes;
    g_autoptr(Wire__Reply) reply = ask(standby, request, error);
    return reply ? g_bytes_new(reply->chunk.data, reply->chunk.len) : NULL;
}

/* Gives its id, or 0. */
static uint64_t take_baseline(Standby *standby, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    int64_t asked_uptime_ms = wall_clock_uptime_ms();
    g_autoptr(Wire__Reply) reply =
        ask(standby, wire_request(arena, WIRE__REQUEST__BODY_GET_BASELINE), error);
    if (!reply)
        return 0;
    standby->boot_unix_ms = 0;
    note_time(standby, reply->baseline->now_unix_ms, asked_uptime_ms);
    bool is_taken = replica_take_baseline(standby->replica, reply->baseline, fetch_part, standby,
                                          standby->boot_unix_ms, error);
    return is_taken ? reply->baseline->id : 0;
}

static bool take_changes(Standby *standby, const Wire__Request *request, GError **error)
{
    int64_t asked_uptime_ms = wall_clock_uptime_ms();
    g_autoptr(Wire__Reply) reply = ask(standby, request, error);
    if (!reply)
        return false;
    note_time(standby, reply->changes->now_unix_ms, asked_uptime_ms);
    request->follow->change_count += reply->changes->n_changes;
    return replica_take_changes(standby->replica, reply->changes, standby->boot_unix_ms, error);
}

/* Until something fails. Gives whether the copy was whole in between. */
static bool follow(Standby *standby, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_FOLLOW);
    request->follow->baseline = take_baseline(standby, error);
    if (!request->follow->baseline)
        return false;
    print_result("the copy is whole, and follows each change");
    bool has_followed = false;
    while (take_changes(standby, request, error))
        has_followed = true;
    return has_followed;
}

static void keep_following(Standby *standby)
{
    for (int64_t pause_ms = 0; !*standby->is_told_to_stop;) {
        g_autoptr(GError) error = NULL;
        pause_ms = follow(standby, &error) ? 0 : CLAMP(2 * pause_ms, MS_PER_S, MAX_RETRY_MS);
        int64_t retry_mono_ms = now_mono_ms() + pause_ms;
        if (error && !*standby->is_told_to_stop)
            print_log("copying afresh: %s", error->message);
        while (now_mono_ms() < retry_mono_ms && !*standby->is_told_to_stop)
            g_main_context_iteration(NULL, true);
    }
}

static void check_is_listed(const Identity *identity)
{
    g_auto(GStrv) own = port_lan_addresses(":");
    char *const *listed = identity->connect->addresses;
    if (g_str_has_prefix(listed[0], "127."))
        return;
    /* The last of this machine's is its loopback, which leads nobody else here. */
    for (size_t i = 0; own[i + 1]; i++)
        for (size_t j = 0; listed[j]; j++)
            if (g_str_has_prefix(listed[j], own[i]))
                return;
    print_note("warning: %s has none of this machine's IP addresses. Unless it has its name, "
               "nobody will find it after a promotion: see --standby in `agon serve --help`.",
               identity->connect_path);
}

static bool log_in(const Standby *standby, const Identity *identity, GError **error)
{
    while (link_state(standby->link) == LINK_OFFLINE && !*standby->is_told_to_stop)
        g_main_context_iteration(NULL, true);
    if (*standby->is_told_to_stop)
        return true;
    if (!link_await_online(standby->link, error))
        return false;
    if (link_welcome(standby->link)->role != ROLE_STANDBY)
        return error_set(error, ERROR_REFUSED,
                         "%s is not a standby's account; state/passwords.csv has one, standby",
                         identity->login);
    return identity_remember(identity, ROLE_STANDBY, error);
}

static bool run_standby(Invocation *invocation, GError **error)
{
    g_autoptr(Identity) identity = identity_require(IDENTITY_STANDBY, error);
    g_autoptr(Replica) replica = identity ? replica_open(invocation->arguments[0], error) : NULL;
    if (!replica || !contest_folder_check_disk(invocation->arguments[0], error))
        return false;
    print_in_background();
    check_is_listed(identity);
    g_autofree char *addresses = g_strjoinv(" or ", identity->connect->addresses);
    print_log("looking for the broker at %s", addresses);
    g_autoptr(Link) link = link_new(identity, (LinkHandlers){.on_state = on_state}, NULL);
    Standby standby = {.replica = replica, .link = link, .is_told_to_stop = stop_signals_catch()};
    if (!log_in(&standby, identity, error))
        return false;
    keep_following(&standby);
    return true;
}

const Command standby_command = {
    .name = "standby",
    .usage = "DIR",
    .about = "Keeps a live copy of the contest in DIR, a new folder on a second machine, until it "
             "is\nstopped. It needs the connect file and the account `standby`. If the jury's "
             "machine dies,\n`agon promote DIR` serves the copy.",
    .example = "AGON_CONNECT=connect AGON_LOGIN=standby agon standby my-contest",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_standby,
};
