/* What the shim and the tester tell each other: a call of the team's program, and then its outcome.
 * Each is a series of records, the last of which is RECORD_END. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    RECORD_ARGUMENT,
    RECORD_VARIABLE,
    RECORD_FILE,   /* Its number is that of the argument that names it, from 0. */
    RECORD_STREAM, /* Its number is the descriptor. */
    RECORD_END,    /* In an outcome, its number is the exit status, or minus the signal. */
} RecordKind;

typedef struct {
    RecordKind kind;
    int32_t number;
    int64_t size_bytes; /* Of what follows. */
} ShimRecord;

/* All give false at an error, or at an early end of input. */
bool record_write_text(int fd, RecordKind kind, int32_t number, const char *text);
bool record_write_file(int fd, RecordKind kind, int32_t number, int file_fd); /* All of it. */
bool record_read(int fd, ShimRecord *out);
char *record_read_text(int fd, const ShimRecord *record); /* Or NULL. Caller frees. */

/* A size of -1 is up to the end of input. */
bool record_copy_bytes(int from_fd, int to_fd, int64_t size_bytes);
/* Up to and with the RECORD_END. */
bool record_copy_series(int from_fd, int to_fd);
