/* The broker's one socket. Only holders of known keys get as far as sending a frame. */
#pragma once

#include "broker/ledger/traffic.h"
#include "broker/net/connections.h"

typedef struct {
    GBytes *route;       /* Where a reply goes. It says nothing about who asks. */
    const char *key;     /* The sender's public key, in hexadecimal: this does. */
    const char *address; /* The sender's IP address. */
    Connection connection;
    const uint8_t *data;
    size_t size_bytes;
} Frame;

typedef struct {
    Admission (*judge_handshake)(const char *key, const char *address, void *user_data);
    void (*on_frame)(const Frame *frame, void *user_data);
    void (*on_lull)(void *user_data); /* After each burst of frames. */
} PortHandlers;

typedef struct Port Port;

/* Listens on HOST:PORT. Port 0 takes any that is free. */
Port *port_open(const char *listen, const KeyPair *keys, PortHandlers handlers, void *user_data,
                GError **error);
void port_free(Port *port);

/* Where clients can reach it, as HOST:PORT. */
GStrv port_addresses(const Port *port);

/* Never waits. False if the peer is gone, or is far behind with its reading. */
bool port_send(Port *port, GBytes *route, GBytes *data);

/* This machine's, each followed by the likes of ":7450", with its loopback last. Caller frees. */
GStrv port_lan_addresses(const char *colon_and_port);
