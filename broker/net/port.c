#include "broker/net/port.h"

#include "shared/base/error.h"
#include "shared/wire/message.h"
#include "shared/wire/socket.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <string.h>
#include <sys/resource.h>

/* So many frames share one commit at most, and then the replies to them leave. */
#define MAX_FRAMES_PER_BURST 512

struct Port {
    void *router;
    void *doorman; /* libzmq asks this socket about each handshake: ZAP, ZeroMQ's RFC 27. */
    Connections *connections;
    guint router_source;
    guint doorman_source;
    PortHandlers handlers;
    void *user_data;
};

static gboolean on_handshake(void *data)
{
    enum { REQUEST_ID = 1, ADDRESS = 3, CLIENT_KEY = 6, FRAME_COUNT };
    Port *port = data;
    zmq_msg_t frames[FRAME_COUNT];
    for (size_t i = 0; i < FRAME_COUNT; i++)
        socket_receive(port->doorman, &frames[i]);
    CurveKey key = {0};
    memcpy(key.bytes, zmq_msg_data(&frames[CLIENT_KEY]),
           MIN(zmq_msg_size(&frames[CLIENT_KEY]), CURVE_KEY_BYTES));
    KeyText user_id = key_format(&key);
    g_autofree char *address =
        g_strndup(zmq_msg_data(&frames[ADDRESS]), zmq_msg_size(&frames[ADDRESS]));
    /* At 300, ZAP's own "later", libzmq would hang up as it does on the wrong key for a broker. */
    static const char *const statuses[] = {
        [ADMIT_NOW] = "200", [ADMIT_LATER] = G_STRINGIFY(SOCKET_PUT_OFF), [ADMIT_NEVER] = "400"};
    Admission admission = port->handlers.judge_handshake(user_id.hex, address, port->user_data);

    zmq_send(port->doorman, "1.0", 3, ZMQ_SNDMORE);
    zmq_msg_send(&frames[REQUEST_ID], port->doorman, ZMQ_SNDMORE);
    zmq_send(port->doorman, statuses[admission], 3, ZMQ_SNDMORE);
    zmq_send(port->doorman, "", 0, ZMQ_SNDMORE);
    zmq_send(port->doorman, user_id.hex, strlen(user_id.hex), ZMQ_SNDMORE);
    zmq_send(port->doorman, "", 0, 0);
    for (size_t i = 0; i < FRAME_COUNT; i++)
        zmq_msg_close(&frames[i]);
    return G_SOURCE_CONTINUE;
}

static bool receive_frame(Port *port)
{
    g_auto(zmq_msg_t) route;
    if (!socket_receive(port->router, &route))
        return false;
    g_auto(zmq_msg_t) payload;
    socket_receive(port->router, &payload);
    socket_skip_rest(port->router, &payload);
    g_autoptr(GBytes) route_bytes = g_bytes_new(zmq_msg_data(&route), zmq_msg_size(&route));
    /* From the payload: libzmq 4.3.4 may give the route's frame no properties. */
    const char *address = zmq_msg_gets(&payload, "Peer-Address");
    Frame frame = {route_bytes,
                   zmq_msg_gets(&payload, "User-Id"),
                   address ? address : "",
                   connections_hear(port->connections, zmq_msg_get(&payload, ZMQ_SRCFD)),
                   zmq_msg_data(&payload),
                   zmq_msg_size(&payload)};
    if (zmq_msg_more(&payload))
        connection_end(frame.connection);
    else
        port->handlers.on_frame(&frame, port->user_data);
    return true;
}

static gboolean on_frames(void *data)
{
    Port *port = data;
    for (int count = 0; count < MAX_FRAMES_PER_BURST && receive_frame(port); count++)
        continue;
    port->handlers.on_lull(port->user_data);
    return G_SOURCE_CONTINUE;
}

/* Each client takes a descriptor, and the usual soft limit is 1024. */
static void allow_many_clients(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void *open_router(const KeyPair *keys)
{
    void *router = socket_new(ZMQ_ROUTER);
    socket_set_int(router, ZMQ_CURVE_SERVER, 1);
    zmq_setsockopt(router, ZMQ_CURVE_SECRETKEY, keys->secret.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(router, ZMQ_ZAP_DOMAIN, "agon", strlen("agon"));
    zmq_setsockopt(router, ZMQ_MAXMSGSIZE, &(int64_t){WIRE_MAX_REQUEST_BYTES}, sizeof(int64_t));
    socket_set_int(router, ZMQ_ROUTER_MANDATORY, 1);
    socket_set_int(router, ZMQ_RCVHWM, 64);
    socket_set_int(router, ZMQ_BACKLOG, 4096);
    socket_set_int(router, ZMQ_HANDSHAKE_IVL, (int)WIRE_SILENCE_MS);
    return router;
}

static bool bind_router(void *router, const char *listen, GError **error)
{
    const char *colon = strrchr(listen, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL))
        return error_set(error, ERROR_INPUT, "\"%s\" is not HOST:PORT, such as 0.0.0.0:7450",
                         listen);
    g_autofree char *host = g_strndup(listen, colon - listen);
    /* libzmq binds to addresses and interfaces, but not to names. */
    const char *place = !*host ? "*" : strcmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    g_autofree char *endpoint = g_strconcat("tcp://", place, colon, NULL);
    socket_set_int(router, ZMQ_IPV6, *host == '[');
    if (zmq_bind(router, endpoint) == 0)
        return true;
    return error_set(error, ERROR_UNAVAILABLE, "cannot listen on %s: %s; choose another --listen",
                     listen, zmq_strerror(zmq_errno()));
}

Port *port_open(const char *listen, const KeyPair *keys, PortHandlers handlers, void *user_data,
                GError **error)
{
    allow_many_clients();
    Port *port = g_new(Port, 1);
    *port = (Port){open_router(keys), socket_new(ZMQ_REP), NULL, 0, 0, handlers, user_data};
    port->connections = connections_watch(port->router);
    /* First the doorman: without one, libzmq admits every key. */
    if (zmq_bind(port->doorman, "inproc://zeromq.zap.01") != 0)
        g_error("cannot check keys: %s", zmq_strerror(zmq_errno()));
    port->doorman_source = socket_watch(port->doorman, on_handshake, port);
    port->router_source = socket_watch(port->router, on_frames, port);
    if (bind_router(port->router, listen, error))
        return port;
    port_free(port);
    return NULL;
}

void port_free(Port *port)
{
    g_source_remove(port->router_source);
    g_source_remove(port->doorman_source);
    connections_free(port->connections);
    zmq_close(port->router);
    zmq_close(port->doorman);
    g_free(port);
}

GStrv port_lan_addresses(const char *colon_and_port)
{
    g_autoptr(GStrvBuilder) addresses = g_strv_builder_new();
    struct ifaddrs *interfaces = NULL;
    getifaddrs(&interfaces);
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if (!each->ifa_addr || each->ifa_addr->sa_family != AF_INET ||
            (each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP)
            continue;
        const char *host = inet_ntoa(((const struct sockaddr_in *)each->ifa_addr)->sin_addr);
        g_autofree char *address = g_strconcat(host, colon_and_port, NULL);
        g_strv_builder_add(addresses, address);
    }
    freeifaddrs(interfaces);
    /* Last, for this machine's own programs while its cable is out. */
    g_autofree char *loopback = g_strconcat("127.0.0.1", colon_and_port, NULL);
    g_strv_builder_add(addresses, loopback);
    return g_strv_builder_end(addresses);
}

GStrv port_addresses(const Port *port)
{
    char endpoint[256] = "";
    size_t size_bytes = sizeof endpoint;
    zmq_getsockopt(port->router, ZMQ_LAST_ENDPOINT, endpoint, &size_bytes);
    char *address = endpoint + strlen("tcp://");
    if (g_str_has_prefix(address, "0.0.0.0:") || g_str_has_prefix(address, "[::]:"))
        return port_lan_addresses(strrchr(address, ':'));
    return g_strdupv((char *[]){address, NULL});
}

static void release(void *data, void *bytes)
{
    g_bytes_unref(bytes);
}

bool port_send(Port *port, GBytes *route, GBytes *data)
{
    if (zmq_send(port->router, g_bytes_get_data(route, NULL), g_bytes_get_size(route),
                 ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0)
        return false;
    g_auto(zmq_msg_t) frame;
    zmq_msg_init_data(&frame, (void *)g_bytes_get_data(data, NULL), g_bytes_get_size(data), release,
                      g_bytes_ref(data));
    return zmq_msg_send(&frame, port->router, ZMQ_DONTWAIT) >= 0;
}
