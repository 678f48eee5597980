#include "tester/node/relay.h"

#include "shared/base/error.h"

typedef struct RelayErrand {
    Relay *relay;
    Wire__Request *request;
    bool is_awaited;
    Wire__Reply *reply;
    GError *error;
} Errand;

struct Relay {
    Link *link;
    GMutex lock;
    GCond answered;
    GQueue unsent;
    GPtrArray *errands; /* Owns all of them. */
    guint wake_source;
    bool is_closed;
};

static void errand_free(void *data)
{
    Errand *errand = data;
    wire_free(errand->request);
    wire_free(errand->reply);
    g_clear_error(&errand->error);
    g_free(errand);
}

Relay *relay_new(Link *link)
{
    Relay *relay = g_new0(Relay, 1);
    relay->link = link;
    relay->errands = g_ptr_array_new_with_free_func(errand_free);
    g_mutex_init(&relay->lock);
    g_cond_init(&relay->answered);
    return relay;
}

void relay_close(Relay *relay)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    relay->is_closed = true;
    g_clear_handle_id(&relay->wake_source, g_source_remove);
    for (guint i = 0; i < relay->errands->len; i++)
        link_cancel(relay->link, relay->errands->pdata[i]);
    g_cond_broadcast(&relay->answered);
}

void relay_free(Relay *relay)
{
    g_queue_clear(&relay->unsent);
    g_ptr_array_unref(relay->errands);
    g_cond_clear(&relay->answered);
    g_mutex_clear(&relay->lock);
    g_free(relay);
}

static void on_reply(Wire__Reply *reply, const GError *error, void *data)
{
    Errand *errand = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&errand->relay->lock);
    errand->reply = reply;
    errand->error = error ? g_error_copy(error) : NULL;
    g_cond_broadcast(&errand->relay->answered);
}

static gboolean send_errands(void *data)
{
    Relay *relay = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    for (Errand *errand; (errand = g_queue_pop_head(&relay->unsent));) {
        link_send(relay->link, errand->request, errand->is_awaited ? on_reply : NULL,
                  errand->is_awaited ? errand : NULL);
        if (!errand->is_awaited)
            g_ptr_array_remove_fast(relay->errands, errand);
    }
    relay->wake_source = 0;
    return G_SOURCE_REMOVE;
}

static Errand *enqueue(Relay *relay, const Wire__Request *request)
{
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){.relay = relay, .request = wire_clone(request)};
    g_ptr_array_add(relay->errands, errand);
    g_queue_push_tail(&relay->unsent, errand);
    if (!relay->wake_source && !relay->is_closed)
        relay->wake_source = g_idle_add_full(G_PRIORITY_DEFAULT, send_errands, relay, NULL);
    return errand;
}

void relay_post(Relay *relay, const Wire__Request *request)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    enqueue(relay, request);
}

RelayErrand *relay_send(Relay *relay, const Wire__Request *request)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    Errand *errand = enqueue(relay, request);
    errand->is_awaited = true;
    return errand;
}

Wire__Reply *relay_call(Relay *relay, const Wire__Request *request, GError **error)
{
    return relay_await(relay_send(relay, request), error);
}

Wire__Reply *relay_await(RelayErrand *errand, GError **error)
{
    Relay *relay = errand->relay;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    while (!errand->reply && !errand->error && !relay->is_closed)
        g_cond_wait(&relay->answered, &relay->lock);
    if (relay->is_closed) {
        error_set(error, ERROR_UNAVAILABLE, "the tester is stopping");
        return NULL;
    }
    Wire__Reply *reply = g_steal_pointer(&errand->reply);
    if (!reply)
        g_propagate_error(error, g_steal_pointer(&errand->error));
    g_ptr_array_remove_fast(relay->errands, errand);
    return reply;
}

bool relay_is_closed(Relay *relay)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&relay->lock);
    return relay->is_closed;
}
