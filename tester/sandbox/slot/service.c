#include "tester/sandbox/slot/service.h"

#include <stdlib.h>
#include <unistd.h>

#include "tester/sandbox/message.h"
#include "tester/sandbox/slot/slot.h"

/* The job's descriptors belong to the message, so they outlive the reply. */
static bool serve_message(SlotProcess *slot, int socket)
{
    AUTO_MESSAGE message = {0};
    if (!sandbox_message_receive(socket, &message))
        return false;
    if (message.size == 0)
        return true; /* A stop: its arrival has already ended the job that it was meant for. */

    SandboxJob job;
    SlotOrder order = {.job = &job, .stop_fd = socket};
    sandbox_message_job(&message, &job, &order.collect_fd);
    SandboxReply reply = {0};
    reply.is_ok = slot_run(slot, &order, &reply.result, &reply.error);
    return sandbox_reply_send(socket, &reply);
}

int service_main(void)
{
    const int socket = STDIN_FILENO;
    closefrom(STDERR_FILENO + 1);
    AUTO_MESSAGE message = {0};
    if (!sandbox_message_receive(socket, &message))
        return EXIT_FAILURE;
    SandboxConfig config;
    sandbox_message_config(&message, &config);

    SlotProcess slot;
    SandboxReply reply = {0};
    reply.is_ok = slot_enter(&slot, &config, &reply.error);
    reply.layers = slot.layers;
    reply.shows_sizes = slot.shows_sizes;
    sandbox_reply_send(socket, &reply);
    if (!reply.is_ok)
        return EXIT_FAILURE;
    while (serve_message(&slot, socket))
        continue;
    slot_leave(&slot);
    return EXIT_SUCCESS;
}
