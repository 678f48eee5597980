/* ZeroMQ sockets on GLib's main loop. All belong to the thread that runs the default context. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <zmq.h>

/* A socket that drops what it has not sent when it is closed. */
void *socket_new(int type);
void socket_set_int(void *socket, int option, int value);

/* Calls back for as long as the socket has something to read. Returns the source's id; remove the
 * source before closing the socket. */
guint socket_watch(void *socket, GSourceFunc on_readable, void *user_data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(zmq_msg_t, zmq_msg_close)

/* Starts the frame, whatever comes of it, and fills it if one is waiting. */
bool socket_receive(void *socket, zmq_msg_t *frame);

/* Discards the rest of a message of several frames. */
void socket_skip_rest(void *socket, const zmq_msg_t *last_frame);

/* The status with which a broker refuses a handshake that may be tried again. */
#define SOCKET_PUT_OFF 500

typedef struct {
    uint16_t kind; /* A ZMQ_EVENT_. */
    int32_t value; /* A descriptor, or the status of a refused handshake. */
} SocketEvent;

bool socket_receive_event(void *monitor, SocketEvent *out); /* Does not wait. */
