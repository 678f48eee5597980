#include "tester/shim/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_TEXT_BYTES (128 * 1024)

static bool write_all(int fd, const void *data, size_t size_bytes)
{
    for (const char *next = data; size_bytes > 0;) {
        /* A runner that has died must not take the tester with it. */
        ssize_t count = send(fd, next, size_bytes, MSG_NOSIGNAL);
        if (count < 0 && errno == ENOTSOCK)
            count = write(fd, next, size_bytes);
        if (count <= 0)
            return false;
        next += count;
        size_bytes -= count;
    }
    return true;
}

static bool read_all(int fd, void *data, size_t size_bytes)
{
    for (char *next = data; size_bytes > 0;) {
        ssize_t count = read(fd, next, size_bytes);
        if (count <= 0)
            return false;
        next += count;
        size_bytes -= count;
    }
    return true;
}

bool record_write_text(int fd, RecordKind kind, int32_t number, const char *text)
{
    ShimRecord record = {kind, number, (int64_t)strlen(text)};
    return write_all(fd, &record, sizeof record) && write_all(fd, text, record.size_bytes);
}

bool record_write_file(int fd, RecordKind kind, int32_t number, int file_fd)
{
    ShimRecord record = {kind, number, lseek(file_fd, 0, SEEK_END)};
    return record.size_bytes >= 0 && lseek(file_fd, 0, SEEK_SET) == 0 &&
           write_all(fd, &record, sizeof record) &&
           record_copy_bytes(file_fd, fd, record.size_bytes);
}

bool record_read(int fd, ShimRecord *out)
{
    return read_all(fd, out, sizeof *out) && out->size_bytes >= 0;
}

char *record_read_text(int fd, const ShimRecord *record)
{
    char *text = record->size_bytes < MAX_TEXT_BYTES ? calloc(record->size_bytes + 1, 1) : NULL;
    if (text && read_all(fd, text, record->size_bytes))
        return text;
    free(text);
    return NULL;
}

bool record_copy_bytes(int from_fd, int to_fd, int64_t size_bytes)
{
    char bytes[64 * 1024];
    for (uint64_t left_bytes = size_bytes; left_bytes > 0;) {
        ssize_t count = read(from_fd, bytes, left_bytes < sizeof bytes ? left_bytes : sizeof bytes);
        if (count <= 0)
            return count == 0 && size_bytes < 0;
        if (!write_all(to_fd, bytes, count))
            return false;
        left_bytes -= count;
    }
    return true;
}

bool record_copy_series(int from_fd, int to_fd)
{
    ShimRecord record;
    do {
        if (!record_read(from_fd, &record) || !write_all(to_fd, &record, sizeof record) ||
            !record_copy_bytes(from_fd, to_fd, record.size_bytes))
            return false;
    } while (record.kind != RECORD_END);
    return true;
}
