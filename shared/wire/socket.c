#include "shared/wire/socket.h"

#include <string.h>

void *socket_new(int type)
{
    /* One context for the life of the process: ending one can break CURVE in another. */
    static void *context;
    if (!context)
        context = zmq_ctx_new();
    void *socket = zmq_socket(context, type);
    if (!socket)
        g_error("cannot make a socket: %s", zmq_strerror(zmq_errno()));
    socket_set_int(socket, ZMQ_LINGER, 0);
    return socket;
}

void socket_set_int(void *socket, int option, int value)
{
    if (zmq_setsockopt(socket, option, &value, sizeof value) != 0)
        g_error("libzmq refuses option %d: %s", option, zmq_strerror(zmq_errno()));
}

static int get_int(void *socket, int option)
{
    int value = 0;
    size_t size_bytes = sizeof value;
    zmq_getsockopt(socket, option, &value, &size_bytes);
    return value;
}

typedef struct {
    GSource base;
    void *socket;
} SocketSource;

/* ZMQ_FD is edge-triggered, and any send may take the edge, so ask before each wait and after. */
static gboolean is_readable(GSource *source)
{
    return (get_int(((SocketSource *)source)->socket, ZMQ_EVENTS) & ZMQ_POLLIN) != 0;
}

static gboolean prepare(GSource *source, int *timeout_ms)
{
    *timeout_ms = -1;
    return is_readable(source);
}

static gboolean dispatch(GSource *source, GSourceFunc callback, void *user_data)
{
    return callback(user_data);
}

guint socket_watch(void *socket, GSourceFunc on_readable, void *user_data)
{
    static GSourceFuncs funcs = {.prepare = prepare, .check = is_readable, .dispatch = dispatch};
    g_autoptr(GSource) source = g_source_new(&funcs, sizeof(SocketSource));
    ((SocketSource *)source)->socket = socket;
    g_source_add_unix_fd(source, get_int(socket, ZMQ_FD), G_IO_IN);
    g_source_set_callback(source, on_readable, user_data, NULL);
    return g_source_attach(source, NULL);
}

bool socket_receive(void *socket, zmq_msg_t *frame)
{
    zmq_msg_init(frame);
    return zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) >= 0;
}

void socket_skip_rest(void *socket, const zmq_msg_t *last_frame)
{
    for (bool has_more = zmq_msg_more(last_frame); has_more;) {
        g_auto(zmq_msg_t) frame;
        has_more = socket_receive(socket, &frame) && zmq_msg_more(&frame);
    }
}

bool socket_receive_event(void *monitor, SocketEvent *out)
{
    g_auto(zmq_msg_t) frame;
    if (!socket_receive(monitor, &frame))
        return false;
    socket_skip_rest(monitor, &frame);
    const char *data = zmq_msg_data(&frame);
    memcpy(&out->kind, data, sizeof out->kind);
    memcpy(&out->value, data + sizeof out->kind, sizeof out->value);
    return true;
}
