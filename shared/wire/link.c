#include "shared/wire/link.h"

#include "shared/base/error.h"
#include "shared/base/translation.h"
#include "shared/wire/bounds.h"
#include "shared/wire/failure.h"
#include "shared/wire/lookup.h"
#include "shared/wire/socket.h"
#include "shared/wire/succession.h"

#include <sodium.h>
#include <string.h>

#define RETRY_MS 200
#define REFUSED_RETRY_MS (3 * MS_PER_S)
#define PATIENCE_MS (10 * MS_PER_S)
#define ATTEMPT_MS (WIRE_SILENCE_MS / 2) /* For one address to answer. */
#define LOOKUP_MS (1 * MS_PER_S)         /* A name that takes longer is used in the next round. */
#define LOOKUP_POLL_MS 5

typedef struct {
    Wire__Request *request;
    ReplyFunc on_reply;
    void *user_data;
} UnansweredRequest;

struct Link {
    char *connect_path;
    GStrv addresses;
    size_t address_index;
    Lookup **lookups; /* By address: NULL, or one whose result has not been used. */
    CurveKey broker_key;
    KeyPair keys;
    LinkHandlers handlers;
    void *user_data;

    /* The current attempt. Between attempts there is only the timer. */
    void *socket;
    void *monitor;
    guint socket_source;
    guint monitor_source;
    guint timer;
    uint64_t sequence;
    int64_t heard_mono_ms;

    LinkState state;
    int64_t offline_since_mono_ms;
    GError *refusal;
    bool has_met_stranger; /* Something answered, but not with the connect file's key. */
    bool was_put_off;
    bool has_met_predecessor; /* A broker answered from which a standby has taken over. */
    Wire__Welcome *welcome;
    GPtrArray *pending;

    Link *probe;  /* Or NULL. It says hello once, at another address; see probe_next_address. */
    Link *prober; /* NULL, unless this link is a probe. */
    size_t probe_index;
    int64_t probe_due_mono_ms;
};

static gboolean connect_again(void *data);

static void pending_free(void *data)
{
    UnansweredRequest *pending = data;
    wire_free(pending->request);
    g_free(pending);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UnansweredRequest, pending_free)

static void set_state(Link *link, LinkState state)
{
    if (link->state == state)
        return;
    if (link->state == LINK_ONLINE)
        link->offline_since_mono_ms = now_mono_ms();
    link->state = state;
    if (link->handlers.on_state)
        link->handlers.on_state(link, state, link->user_data);
}

static void close_socket(Link *link)
{
    g_clear_handle_id(&link->timer, g_source_remove);
    g_clear_handle_id(&link->socket_source, g_source_remove);
    g_clear_handle_id(&link->monitor_source, g_source_remove);
    if (link->socket)
        zmq_socket_monitor(link->socket, NULL, 0);
    g_clear_pointer(&link->monitor, zmq_close);
    g_clear_pointer(&link->socket, zmq_close);
}

static void give_up_attempt(Link *link, LinkState state)
{
    close_socket(link);
    if (link->prober)
        return;
    if (link->state != LINK_ONLINE && state != LINK_REFUSED)
        link->address_index = (link->address_index + 1) % g_strv_length(link->addresses);
    link->timer =
        g_timeout_add(state == LINK_REFUSED ? REFUSED_RETRY_MS : RETRY_MS, connect_again, link);
    set_state(link, state);
}

static void be_refused(Link *link, const char *reason)
{
    g_clear_error(&link->refusal);
    error_set(&link->refusal, ERROR_REFUSED, "%s", reason);
    give_up_attempt(link, LINK_REFUSED);
}

/* A request belongs for good to the contest in which it was made, even if that was offline. */
static void name_contest(const Link *link, Wire__Request *request)
{
    if (link->welcome && request->id && !*request->contest_id)
        request->contest_id = strdup(link->welcome->contest_id);
}

static void transmit(Link *link, Wire__Request *request)
{
    request->protocol = WIRE_PROTOCOL;
    name_contest(link, request);
    g_autoptr(GBytes) frame = wire_pack(request);
    zmq_send(link->socket, g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), ZMQ_DONTWAIT);
}

/* Hello and ping have the id 0, and are never sent twice. */
static void transmit_ping(Link *link)
{
    g_autoptr(Arena) arena = arena_new();
    transmit(link, wire_request(arena, WIRE__REQUEST__BODY_PING));
}

static void transmit_hello(Link *link)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_HELLO);
    const Wire__Welcome *last = link->prober ? link->prober->welcome : link->welcome;
    succession_show_notices(&link->broker_key, last, arena, request->hello);
    transmit(link, request);
}

static bool is_from_predecessor(const Link *link, const Wire__Welcome *welcome)
{
    const Wire__Welcome *last = link->welcome;
    return (last && g_str_equal(last->contest_id, welcome->contest_id) &&
            welcome->epoch < last->epoch) ||
           (welcome->is_replaced && !role_is_jury(welcome->role)) ||
           succession_is_past(&link->broker_key, welcome);
}

/* If it has found another broker, the prober's own is shown that one's notice. */
static void finish_probe(Link *probe, const Wire__Welcome *welcome)
{
    Link *link = probe->prober;
    close_socket(probe);
    if (link->state != LINK_ONLINE || welcome->epoch == link->welcome->epoch ||
        !g_str_equal(welcome->contest_id, link->welcome->contest_id))
        return;
    succession_note(&link->broker_key, welcome, probe->addresses[0]);
    transmit_hello(link);
}

static void take_welcome(Link *link, Wire__Reply *reply)
{
    if (reply->body_case != WIRE__REPLY__BODY_WELCOME) {
        bool has_reason = reply->body_case == WIRE__REPLY__BODY_FAILURE;
        g_autofree char *reason = has_reason ? failure_words(reply->failure) : NULL;
        be_refused(link, reason ? reason : "the broker made no sense");
        return;
    }
    if (link->prober) {
        finish_probe(link, reply->welcome);
        return;
    }
    succession_note(&link->broker_key, reply->welcome, link->addresses[link->address_index]);
    link->has_met_predecessor = is_from_predecessor(link, reply->welcome);
    if (link->has_met_predecessor) {
        give_up_attempt(link, LINK_OFFLINE);
        return;
    }
    g_clear_pointer(&link->welcome, wire_free);
    link->welcome = g_steal_pointer(&reply->welcome);
    link->has_met_stranger = false;
    link->was_put_off = false;
    link->state = LINK_ONLINE;
    for (guint i = 0; i < link->pending->len; i++)
        transmit(link, ((UnansweredRequest *)link->pending->pdata[i])->request);
    if (link->handlers.on_state)
        link->handlers.on_state(link, LINK_ONLINE, link->user_data);
}

static UnansweredRequest *take_pending(Link *link, uint64_t request_id)
{
    for (guint i = 0; i < link->pending->len; i++)
        if (((UnansweredRequest *)link->pending->pdata[i])->request->id == request_id)
            return g_ptr_array_steal_index(link->pending, i);
    return NULL;
}

static void take_reply(Link *link, Wire__Reply **reply)
{
    g_autoptr(UnansweredRequest) pending = take_pending(link, (*reply)->request_id);
    if (!pending || !pending->on_reply)
        return;
    g_autoptr(GError) error = NULL;
    if ((*reply)->body_case == WIRE__REPLY__BODY_FAILURE) {
        g_autofree char *words = failure_words((*reply)->failure);
        error_set(&error, (*reply)->failure->kind, "%s", words);
    }
    pending->on_reply(error ? NULL : g_steal_pointer(reply), error, pending->user_data);
}

static gboolean on_frame(void *data)
{
    Link *link = data;
    g_auto(zmq_msg_t) frame;
    if (!socket_receive(link->socket, &frame))
        return G_SOURCE_CONTINUE;
    g_autoptr(Wire__Delivery) delivery =
        wire__delivery__unpack(NULL, zmq_msg_size(&frame), zmq_msg_data(&frame));
    wire_bound(delivery);
    link->heard_mono_ms = now_mono_ms();
    if (!delivery || delivery->sequence != ++link->sequence)
        give_up_attempt(link, LINK_OFFLINE);
    else if (delivery->body_case == WIRE__DELIVERY__BODY_REPLY && link->state != LINK_ONLINE)
        take_welcome(link, delivery->reply);
    else if (delivery->body_case == WIRE__DELIVERY__BODY_REPLY)
        take_reply(link, &delivery->reply);
    else if (delivery->body_case == WIRE__DELIVERY__BODY_UPDATE && link->handlers.on_update)
        link->handlers.on_update(delivery->update, link->user_data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_socket_event(void *data)
{
    Link *link = data;
    SocketEvent event;
    if (!socket_receive_event(link->monitor, &event))
        return G_SOURCE_CONTINUE;
    link->has_met_stranger |= event.kind == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL ||
                              event.kind == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL;
    if (event.kind == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH && event.value == SOCKET_PUT_OFF)
        link->was_put_off = true;
    if (event.kind == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH && event.value != SOCKET_PUT_OFF)
        be_refused(link, _("the login or the password is wrong"));
    else
        give_up_attempt(link, LINK_OFFLINE);
    return G_SOURCE_CONTINUE;
}

static Link *allocate_link(char *const *addresses, const CurveKey *broker_key, const KeyPair *keys)
{
    Link *link = g_new(Link, 1);
    *link = (Link){
        .addresses = g_strdupv((char **)addresses),
        .lookups = g_new0(Lookup *, g_strv_length((char **)addresses)),
        .broker_key = *broker_key,
        .keys = *keys,
        .offline_since_mono_ms = now_mono_ms(),
        .pending = g_ptr_array_new_with_free_func(pending_free),
    };
    return link;
}

/* Machines that know of a takeover have no other cause to call the old broker, and it would go on
 * serving those that do not know. Teams do not probe: their second address would be an alert. */
static void probe_next_address(Link *link)
{
    const Wire__Welcome *welcome = link->welcome;
    size_t count = g_strv_length(link->addresses);
    if (!welcome->notice.len || welcome->is_replaced || count < 2 ||
        !(welcome->role == ROLE_TESTER || role_is_jury(welcome->role)) ||
        now_mono_ms() < link->probe_due_mono_ms)
        return;
    link->probe_due_mono_ms = now_mono_ms() + ATTEMPT_MS;
    size_t index = (link->address_index + 1 + link->probe_index++ % (count - 1)) % count;
    g_clear_pointer(&link->probe, link_free);
    link->probe =
        allocate_link((char *[]){link->addresses[index], NULL}, &link->broker_key, &link->keys);
    link->probe->prober = link;
    connect_again(link->probe);
}

static gboolean on_tick(void *data)
{
    Link *link = data;
    int64_t patience_ms = link->state == LINK_ONLINE ? WIRE_SILENCE_MS : ATTEMPT_MS;
    if (now_mono_ms() - link->heard_mono_ms >= patience_ms) {
        give_up_attempt(link, LINK_OFFLINE);
    } else if (link->state == LINK_ONLINE) {
        transmit_ping(link);
        probe_next_address(link);
    }
    return G_SOURCE_CONTINUE;
}

static void *open_curve_socket(const Link *link)
{
    void *socket = socket_new(ZMQ_DEALER);
    /* The broker answers to this id, so nobody else may be able to guess it. */
    uint8_t routing_id[17] = {'c'};
    randombytes_buf(routing_id + 1, sizeof routing_id - 1);
    zmq_setsockopt(socket, ZMQ_ROUTING_ID, routing_id, sizeof routing_id);
    if (zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, link->broker_key.bytes, CURVE_KEY_BYTES) != 0 ||
        zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, link->keys.public.bytes, CURVE_KEY_BYTES) !=
            0 ||
        zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, link->keys.secret.bytes, CURVE_KEY_BYTES) != 0)
        g_error("this libzmq cannot encrypt");
    socket_set_int(socket, ZMQ_SNDHWM, 0);
    socket_set_int(socket, ZMQ_IPV6, *link->addresses[link->address_index] == '[');
    return socket;
}

static void *open_monitor(void *socket)
{
    static unsigned count;
    g_autofree char *endpoint = g_strdup_printf("inproc://link-monitor-%u", ++count);
    zmq_socket_monitor(socket, endpoint,
                       ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED |
                           ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                           ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL);
    void *monitor = socket_new(ZMQ_PAIR);
    zmq_connect(monitor, endpoint);
    return monitor;
}

static void open_session(Link *link, const char *endpoint)
{
    link->socket = open_curve_socket(link);
    link->monitor = open_monitor(link->socket);
    link->socket_source = socket_watch(link->socket, on_frame, link);
    link->monitor_source = socket_watch(link->monitor, on_socket_event, link);
    link->timer = g_timeout_add(WIRE_PING_MS, on_tick, link);
    link->sequence = 0;
    link->heard_mono_ms = now_mono_ms();
    zmq_connect(link->socket, endpoint);
    transmit_hello(link);
}

static gboolean await_lookup(void *data)
{
    Link *link = data;
    link->timer = 0;
    Lookup **place = &link->lookups[link->address_index];
    g_autoptr(Lookup) done = lookup_is_done(*place) ? g_steal_pointer(place) : NULL;
    if (done && lookup_endpoint(done))
        open_session(link, lookup_endpoint(done));
    else if (done || now_mono_ms() - link->heard_mono_ms >= LOOKUP_MS)
        give_up_attempt(link, LINK_OFFLINE);
    else
        link->timer = g_timeout_add(LOOKUP_POLL_MS, await_lookup, link);
    return G_SOURCE_REMOVE;
}

static gboolean connect_again(void *data)
{
    Link *link = data;
    if (!link->lookups[link->address_index])
        link->lookups[link->address_index] = lookup_start(link->addresses[link->address_index]);
    link->heard_mono_ms = now_mono_ms();
    return await_lookup(link);
}

Link *link_new(const Identity *identity, LinkHandlers handlers, void *user_data)
{
    const ConnectFile *connect = identity->connect;
    Link *link = allocate_link(connect->addresses, &connect->broker_key, &identity->keys);
    link->connect_path = g_strdup(identity->connect_path);
    link->address_index = succession_first_address(&connect->broker_key, connect->addresses);
    link->handlers = handlers;
    link->user_data = user_data;
    connect_again(link);
    return link;
}

void link_free(Link *link)
{
    close_socket(link);
    g_clear_pointer(&link->probe, link_free);
    for (size_t i = 0; link->addresses[i]; i++)
        g_clear_pointer(&link->lookups[i], lookup_free);
    g_free(link->lookups);
    g_free(link->connect_path);
    g_strfreev(link->addresses);
    g_clear_error(&link->refusal);
    wire_free(link->welcome);
    g_ptr_array_unref(link->pending);
    g_free(link);
}

void link_restart(Link *link)
{
    give_up_attempt(link, LINK_OFFLINE);
}

LinkState link_state(const Link *link)
{
    return link->state;
}

int64_t link_offline_ms(const Link *link)
{
    return link->state == LINK_ONLINE ? 0 : now_mono_ms() - link->offline_since_mono_ms;
}

const Wire__Welcome *link_welcome(const Link *link)
{
    return link->welcome;
}

GError *link_trouble(const Link *link)
{
    if (link->state == LINK_REFUSED)
        return g_error_copy(link->refusal);
    g_autofree char *addresses = g_strjoinv(" or ", link->addresses);
    return g_error_new(
        AGON_ERROR, ERROR_UNAVAILABLE, _("cannot reach the broker at %s (from %s); %s"), addresses,
        link->connect_path,
        link->has_met_predecessor
            ? _("the one that answers has been replaced by a standby, so tell the jury: they must "
                "serve the promoted copy, or stop this broker and run `agon promote` on its folder")
        : link->was_put_off
            ? _("it has had too many wrong passwords or requests from here, so wait a moment")
        : link->has_met_stranger
            ? _("what answers there has another key, so get a fresh connect file")
            : _("check the network, and that `agon serve` is running"));
}

void link_send(Link *link, const Wire__Request *request, ReplyFunc on_reply, void *user_data)
{
    UnansweredRequest *pending = g_new(UnansweredRequest, 1);
    *pending = (UnansweredRequest){wire_clone(request), on_reply, user_data};
    while (pending->request->id == 0)
        randombytes_buf(&pending->request->id, sizeof pending->request->id);
    name_contest(link, pending->request);
    g_ptr_array_add(link->pending, pending);
    if (link->state == LINK_ONLINE)
        transmit(link, pending->request);
}

void link_cancel(Link *link, const void *user_data)
{
    for (guint i = link->pending->len; i-- > 0;)
        if (((UnansweredRequest *)link->pending->pdata[i])->user_data == user_data)
            g_ptr_array_remove_index(link->pending, i);
}

static bool wait_a_moment(Link *link, GError **error)
{
    /* Long enough to get past every dead address to a standby's. */
    int64_t round_ms = g_strv_length(link->addresses) * (ATTEMPT_MS + WIRE_PING_MS);
    if (link->state == LINK_REFUSED || link_offline_ms(link) >= MAX(PATIENCE_MS, round_ms)) {
        g_propagate_error(error, link_trouble(link));
        return false;
    }
    g_main_context_iteration(NULL, true);
    return true;
}

bool link_await_online(Link *link, GError **error)
{
    while (link->state != LINK_ONLINE)
        if (!wait_a_moment(link, error))
            return false;
    return true;
}

typedef struct {
    Wire__Reply *reply;
    GError *error;
} BlockingCall;

static void finish_call(Wire__Reply *reply, const GError *error, void *call)
{
    *(BlockingCall *)call = (BlockingCall){reply, error ? g_error_copy(error) : NULL};
}

Wire__Reply *link_call(Link *link, const Wire__Request *request, GError **error)
{
    BlockingCall call = {0};
    link_send(link, request, finish_call, &call);
    while (!call.reply && !call.error)
        wait_a_moment(link, &call.error);
    link_cancel(link, &call);
    if (call.error)
        g_propagate_error(error, call.error);
    return call.reply;
}
