/* A window that slides over a regular file. It never moves the descriptor's own position. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { READER_END = -1, READER_WINDOW_BYTES = 64 * 1024 };

typedef struct {
    const uint8_t *next; /* The unread part of the window; callers step `next` themselves. */
    const uint8_t *end;  /* Points at a NUL, which stops a scan without a check of bounds. */
    int64_t end_offset;
    int fd;
    int read_errno; /* A failed read looks like the end of the file, and leaves its cause here. */
    bool has_last_window;
    uint8_t window[READER_WINDOW_BYTES + 1];
} OutputReader;

void reader_init(OutputReader *reader, int fd);

/* Replaces a window that has been used up. False at the end of the file. */
bool reader_refill(OutputReader *reader);

void reader_seek(OutputReader *reader, int64_t offset);

/* These two move the reader. */
int reader_byte_at(OutputReader *reader, int64_t offset);
int64_t reader_lines_before(OutputReader *reader, int64_t offset);

static inline int64_t reader_offset(const OutputReader *reader)
{
    return reader->end_offset - (reader->end - reader->next);
}

/* The next byte, which stays unread, or READER_END. */
static inline int reader_peek(OutputReader *reader)
{
    return reader->next < reader->end || reader_refill(reader) ? *reader->next : READER_END;
}

/* Steps over the next byte if it is this one. */
static inline bool reader_accept(OutputReader *reader, uint8_t byte)
{
    if (reader_peek(reader) != byte)
        return false;
    reader->next++;
    return true;
}

/* Unlike g_ascii_isspace, this counts the vertical tab, as the ICPC format does. */
static inline bool is_space(int byte)
{
    return (byte == ' ') | ((unsigned)(byte - '\t') <= '\r' - '\t');
}

static inline bool ends_token(int byte)
{
    return is_space(byte) || byte == READER_END;
}
