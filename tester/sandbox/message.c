/* A message is its size, which carries the descriptors, and then its bytes. A structure travels as
 * it lies in memory, followed by what its pointers point to; on arrival a pointer says only whether
 * it was NULL, until it is read in its turn. One function describes each type for both directions,
 * so the two cannot disagree. No job can reach the socket, so neither end distrusts the other. */
#include "tester/sandbox/message.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void *resize(void *memory, size_t size)
{
    memory = realloc(memory, size + 1);
    if (!memory)
        abort();
    return memory;
}

static void append(SandboxMessage *message, const void *bytes, size_t size)
{
    message->bytes = resize(message->bytes, message->size + size);
    memcpy(message->bytes + message->size, bytes, size);
    message->size += size;
}

static void carry_bytes(SandboxMessage *message, void *bytes, size_t size)
{
    if (!message->is_received) {
        append(message, bytes, size);
        return;
    }
    memcpy(bytes, message->bytes + message->read_bytes, size);
    message->read_bytes += size;
}

/* Returns the text as it is at this end. */
static const char *carry_text(SandboxMessage *message, const char *text)
{
    if (text && message->is_received) {
        text = message->bytes + message->read_bytes;
        message->read_bytes += strlen(text) + 1;
    } else if (text) {
        append(message, text, strlen(text) + 1);
    }
    return text;
}

/* A list of items, each of `width` texts, that ends where an item begins with NULL. */
static const void *carry_list(SandboxMessage *message, const void *list, size_t width)
{
    if (!list)
        return NULL;
    const char *const *texts = list;
    size_t count = 0;
    while (!message->is_received && texts[count])
        count += width;
    carry_bytes(message, &count, sizeof count);

    const char **copy = resize(NULL, (count + width) * sizeof *copy);
    message->lists[message->list_count++] = copy;
    memset(copy + count, 0, width * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = carry_text(message, message->is_received ? "" : texts[i]);
    return copy;
}

static int carry_fd(SandboxMessage *message, int fd)
{
    if (fd < 0)
        return -1;
    if (message->is_received)
        return message->fds[message->read_fds++];
    return message->fds[message->fd_count++] = fd;
}

void sandbox_message_config(SandboxMessage *message, SandboxConfig *config)
{
    carry_bytes(message, config, sizeof *config);
    config->helper_path = carry_text(message, config->helper_path);
    config->toolchain_paths = carry_list(message, config->toolchain_paths, 1);
    config->hidden_paths = carry_list(message, config->hidden_paths, 1);
}

void sandbox_message_job(SandboxMessage *message, SandboxJob *job, int *collect_fd)
{
    carry_bytes(message, job, sizeof *job);
    carry_bytes(message, collect_fd, sizeof *collect_fd);
    job->argv = carry_list(message, job->argv, 1);
    job->envp = carry_list(message, job->envp, 1);
    job->program_dir = carry_text(message, job->program_dir);
    job->input_files = carry_list(message, job->input_files, 2);
    job->seed_files = carry_list(message, job->seed_files, 2);
    job->collect_dir = carry_text(message, job->collect_dir);
    job->stdin_path = carry_text(message, job->stdin_path);
    job->stdin_fd = carry_fd(message, job->stdin_path ? -1 : job->stdin_fd);
    job->stdout_fd = carry_fd(message, job->stdout_fd);
    job->stderr_fd = carry_fd(message, job->stderr_fd);
    job->delay_fd = carry_fd(message, job->shares_delay ? job->delay_fd : -1);
    *collect_fd = carry_fd(message, *collect_fd);
}

static bool send_all(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += sent;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, size - done, 0));
        if (got <= 0)
            return false;
        done += got;
    }
    return true;
}

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof((SandboxMessage){0}.fds))];
} Rights;

bool sandbox_message_send(int socket, const SandboxMessage *message)
{
    size_t size = message->size;
    size_t fd_bytes = message->fd_count * sizeof(int);
    Rights rights = {.space = {0}};
    rights.header.cmsg_len = CMSG_LEN(fd_bytes);
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&rights.header), message->fds, fd_bytes);

    struct iovec parts[] = {{&size, sizeof size}, {message->bytes, size}};
    struct msghdr header = {.msg_iov = parts,
                            .msg_iovlen = 2,
                            .msg_control = &rights,
                            .msg_controllen = CMSG_SPACE(fd_bytes)};
    ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL));
    if (sent < (ssize_t)sizeof size)
        return false;
    size_t done = sent - sizeof size;
    return done == size || send_all(socket, message->bytes + done, size - done);
}

bool sandbox_message_receive(int socket, SandboxMessage *message)
{
    Rights rights = {.space = {0}};
    struct iovec part = {&message->size, sizeof message->size};
    struct msghdr header = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    message->is_received = true;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) != sizeof message->size ||
        header.msg_flags & MSG_CTRUNC)
        return false;
    if (header.msg_controllen > 0) {
        message->fd_count = (rights.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
        memcpy(message->fds, CMSG_DATA(&rights.header), message->fd_count * sizeof(int));
    }
    message->bytes = resize(NULL, message->size);
    return receive_all(socket, message->bytes, message->size);
}

void sandbox_message_clear(SandboxMessage *message)
{
    for (size_t i = 0; message->is_received && i < message->fd_count; i++)
        close(message->fds[i]);
    for (size_t i = 0; i < message->list_count; i++)
        free(message->lists[i]);
    free(message->bytes);
}

bool sandbox_reply_send(int socket, const SandboxReply *reply)
{
    return send_all(socket, reply, sizeof *reply);
}

bool sandbox_reply_receive(int socket, SandboxReply *reply)
{
    return receive_all(socket, reply, sizeof *reply);
}

bool sandbox_stays_silent(int socket)
{
    return TEMP_FAILURE_RETRY(poll(&(struct pollfd){socket, POLLIN, 0}, 1, 100)) == 0;
}
