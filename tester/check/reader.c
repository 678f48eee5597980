#include "tester/check/reader.h"

#include <errno.h>
#include <unistd.h>

static void empty_window(OutputReader *reader, int64_t offset)
{
    reader->next = reader->end = reader->window;
    reader->window[0] = '\0';
    reader->end_offset = offset;
    reader->has_last_window = false;
}

void reader_init(OutputReader *reader, int fd)
{
    reader->fd = fd;
    reader->read_errno = 0;
    empty_window(reader, 0);
}

bool reader_refill(OutputReader *reader)
{
    if (reader->has_last_window)
        return false;
    size_t size_bytes = 0;
    while (size_bytes < READER_WINDOW_BYTES && !reader->has_last_window) {
        ssize_t count =
            TEMP_FAILURE_RETRY(pread(reader->fd, reader->window + size_bytes,
                                     READER_WINDOW_BYTES - size_bytes, reader->end_offset));
        if (count < 0) {
            reader->read_errno = errno;
            count = 0;
        }
        reader->has_last_window = count == 0;
        reader->end_offset += count;
        size_bytes += count;
    }
    reader->next = reader->window;
    reader->end = reader->window + size_bytes;
    reader->window[size_bytes] = '\0';
    return size_bytes > 0;
}

void reader_seek(OutputReader *reader, int64_t offset)
{
    int64_t back_bytes = reader->end_offset - offset;
    if (back_bytes >= 0 && back_bytes <= reader->end - reader->window)
        reader->next = reader->end - back_bytes;
    else
        empty_window(reader, offset);
}

int reader_byte_at(OutputReader *reader, int64_t offset)
{
    reader_seek(reader, offset);
    return reader_peek(reader);
}

int64_t reader_lines_before(OutputReader *reader, int64_t offset)
{
    int64_t lines = 0;
    reader_seek(reader, 0);
    for (; offset > 0 && reader_peek(reader) != READER_END; offset--)
        lines += *reader->next++ == '\n';
    return lines;
}
