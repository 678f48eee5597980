#include "tester/node/relay.h"

#include "shared/base/error.h"

typedef struct RelayRequest {
    Relay *relay;
    Wire__Request *request;
    bool is_awaited;
    Wire__Reply *reply;
    GError *error;
} RelayRequest;

struct Relay {
    Link *link;
    GMutex lock;
    GCond answered;
    GQueue unsent;
    GPtrArray *relayed_requests; /* Owns all of them. */
    guint wake_source;
    bool is_closed;
};

static void relayed_free(void *data)
{
    RelayRequest *relayed = data;
    wire_free(relayed->request);
    wire_free(relayed->reply);
    g_clear_error(&relayed->error);
    g_free(relayed);
}

Relay *relay_new(Link *link)
{
    Relay *relay = g_new0(Relay, 1);
    relay->link = link;
    relay->relayed_requests = g_ptr_array_new_with_free_func(relayed_free);
    g_mutex_init(&relay->lock);
    g_cond_init(&relay->answered);
    return relay;
}

void relay_close(Relay *relay)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    relay->is_closed = true;
    g_clear_handle_id(&relay->wake_source, g_source_remove);
    for (guint i = 0; i < relay->relayed_requests->len; i++)
        link_cancel(relay->link, relay->relayed_requests->pdata[i]);
    g_cond_broadcast(&relay->answered);
}

void relay_free(Relay *relay)
{
    g_queue_clear(&relay->unsent);
    g_ptr_array_unref(relay->relayed_requests);
    g_cond_clear(&relay->answered);
    g_mutex_clear(&relay->lock);
    g_free(relay);
}

static void on_reply(Wire__Reply *reply, const GError *error, void *data)
{
    RelayRequest *relayed = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relayed->relay->lock);
    relayed->reply = reply;
    relayed->error = error ? g_error_copy(error) : NULL;
    g_cond_broadcast(&relayed->relay->answered);
}

static gboolean send_relayed(void *data)
{
    Relay *relay = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    for (RelayRequest *relayed; (relayed = g_queue_pop_head(&relay->unsent));) {
        link_send(relay->link, relayed->request, relayed->is_awaited ? on_reply : NULL,
                  relayed->is_awaited ? relayed : NULL);
        if (!relayed->is_awaited)
            g_ptr_array_remove_fast(relay->relayed_requests, relayed);
    }
    relay->wake_source = 0;
    return G_SOURCE_REMOVE;
}

static RelayRequest *enqueue(Relay *relay, const Wire__Request *request)
{
    RelayRequest *relayed = g_new(RelayRequest, 1);
    *relayed = (RelayRequest){.relay = relay, .request = wire_clone(request)};
    g_ptr_array_add(relay->relayed_requests, relayed);
    g_queue_push_tail(&relay->unsent, relayed);
    if (!relay->wake_source && !relay->is_closed)
        relay->wake_source = g_idle_add_full(G_PRIORITY_DEFAULT, send_relayed, relay, NULL);
    return relayed;
}

void relay_post(Relay *relay, const Wire__Request *request)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    enqueue(relay, request);
}

RelayRequest *relay_send(Relay *relay, const Wire__Request *request)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    RelayRequest *relayed = enqueue(relay, request);
    relayed->is_awaited = true;
    return relayed;
}

Wire__Reply *relay_call(Relay *relay, const Wire__Request *request, GError **error)
{
    return relay_await(relay_send(relay, request), error);
}

Wire__Reply *relay_await(RelayRequest *relayed, GError **error)
{
    Relay *relay = relayed->relay;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    while (!relayed->reply && !relayed->error && !relay->is_closed)
        g_cond_wait(&relay->answered, &relay->lock);
    if (relay->is_closed) {
        error_set(error, ERROR_UNAVAILABLE, "the tester is stopping");
        return NULL;
    }
    Wire__Reply *reply = g_steal_pointer(&relayed->reply);
    if (!reply)
        g_propagate_error(error, g_steal_pointer(&relayed->error));
    g_ptr_array_remove_fast(relay->relayed_requests, relayed);
    return reply;
}

bool relay_is_closed(Relay *relay)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    return relay->is_closed;
}
