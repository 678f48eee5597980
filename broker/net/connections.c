#include "broker/net/connections.h"

#include "shared/wire/message.h"
#include "shared/wire/socket.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#define SWEEP_MS 250
#define MAX_SILENT_SWEEPS (3 * WIRE_SILENCE_MS / SWEEP_MS)
#define MAX_UNHEARD_BYTES (4 * WIRE_MAX_REQUEST_BYTES)

typedef struct {
    uint64_t cookie; /* 0: there is no connection. */
    uint32_t silent_sweeps;
    uint64_t heard_bytes; /* Received by the first of those. */
} ConnectionEntry;

struct Connections {
    void *router;
    void *monitor;
    guint monitor_source;
    guint sweep_source;
    GArray *entries; /* By descriptor. */
};

static uint64_t cookie_of(int fd)
{
    uint64_t cookie = 0;
    getsockopt(fd, SOL_SOCKET, SO_COOKIE, &cookie, &(socklen_t){sizeof cookie});
    return cookie;
}

bool connection_is_open(Connection connection)
{
    return connection.cookie && cookie_of(connection.fd) == connection.cookie;
}

void connection_end(Connection connection)
{
    if (connection_is_open(connection))
        shutdown(connection.fd, SHUT_RDWR);
}

Connection connections_hear(Connections *connections, int fd)
{
    if (fd < 0)
        return (Connection){fd, 0};
    g_array_set_size(connections->entries, MAX(connections->entries->len, (guint)fd + 1));
    ConnectionEntry *entry = &g_array_index(connections->entries, ConnectionEntry, fd);
    *entry = (ConnectionEntry){.cookie = cookie_of(fd)};
    return (Connection){fd, entry->cookie};
}

static gboolean on_accepted(void *data)
{
    Connections *connections = data;
    SocketEvent event;
    if (socket_receive_event(connections->monitor, &event))
        connections_hear(connections, event.value);
    return G_SOURCE_CONTINUE;
}

static uint64_t received_bytes(int fd)
{
    struct tcp_info info = {0};
    getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_bytes_received;
}

/* libzmq limits each part of a message, but gathers any number of parts before it shows one. */
static bool is_hoarding(ConnectionEntry *entry, int fd)
{
    uint64_t total_bytes = received_bytes(fd);
    if (entry->silent_sweeps == 1)
        entry->heard_bytes = total_bytes;
    return total_bytes > entry->heard_bytes + MAX_UNHEARD_BYTES;
}

static gboolean sweep(void *data)
{
    const Connections *connections = data;
    for (guint fd = 0; fd < connections->entries->len; fd++) {
        ConnectionEntry *entry = &g_array_index(connections->entries, ConnectionEntry, fd);
        if (!entry->cookie ||
            (++entry->silent_sweeps < MAX_SILENT_SWEEPS && !is_hoarding(entry, (int)fd)))
            continue;
        connection_end((Connection){(int)fd, entry->cookie});
        entry->cookie = 0;
    }
    return G_SOURCE_CONTINUE;
}

Connections *connections_watch(void *router)
{
    static const char endpoint[] = "inproc://connections";
    Connections *connections = g_new(Connections, 1);
    *connections = (Connections){.router = router,
                                 .monitor = socket_new(ZMQ_PAIR),
                                 .entries = g_array_new(false, true, sizeof(ConnectionEntry))};
    zmq_socket_monitor(router, endpoint, ZMQ_EVENT_ACCEPTED);
    /* With a full queue of events, libzmq would stop all traffic. */
    socket_set_int(connections->monitor, ZMQ_RCVHWM, 0);
    zmq_connect(connections->monitor, endpoint);
    connections->monitor_source = socket_watch(connections->monitor, on_accepted, connections);
    connections->sweep_source = g_timeout_add(SWEEP_MS, sweep, connections);
    return connections;
}

void connections_free(Connections *connections)
{
    g_source_remove(connections->monitor_source);
    g_source_remove(connections->sweep_source);
    zmq_socket_monitor(connections->router, NULL, 0);
    zmq_close(connections->monitor);
    g_array_unref(connections->entries);
    g_free(connections);
}
