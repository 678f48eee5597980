/* What crosses a slot's socket. The caller sends a configuration and then jobs, and the slot
 * answers each with a SandboxReply. An empty message asks the slot to stop its job and has no
 * answer. */
#pragma once

#include "tester/sandbox/sandbox.h"

/* The only argument of a slot, whose socket is its standard input. It names the version because
 * both ends must lay out the structures alike. */
#define SANDBOX_SLOT_ARGUMENT "--slot=" AGON_VERSION

typedef struct {
    bool is_ok;
    SandboxError error;
    SandboxLayers layers;
    bool shows_sizes;
    SandboxResult result;
} SandboxReply;

/* A message starts as zeros and is either filled and sent, or received and read. */
typedef struct {
    char *bytes;
    size_t size;
    size_t read_bytes;
    int fds[5];
    size_t fd_count;
    size_t read_fds;
    void *lists[4]; /* The arrays that reading made. */
    size_t list_count;
    bool is_received;
} SandboxMessage;

/* Each of these adds its values to a new message, or reads them from a received one. What was read,
 * descriptors too, lasts until the message is cleared. */
void sandbox_message_config(SandboxMessage *message, SandboxConfig *config);
void sandbox_message_job(SandboxMessage *message, SandboxJob *job, int *collect_fd);

bool sandbox_message_send(int socket, const SandboxMessage *message);
bool sandbox_message_receive(int socket, SandboxMessage *message);
void sandbox_message_clear(SandboxMessage *message);
#define AUTO_MESSAGE __attribute__((cleanup(sandbox_message_clear))) SandboxMessage

bool sandbox_reply_send(int socket, const SandboxReply *reply);
bool sandbox_reply_receive(int socket, SandboxReply *reply);

/* Waits for something to read, and is true if nothing has come in a tenth of a second. */
bool sandbox_stays_silent(int socket);
