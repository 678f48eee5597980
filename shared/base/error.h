/* Agon's errors. Each kind is also the exit status of the command that it ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_REFUSED = 1,     /* The answer is no. */
    ERROR_INPUT = 2,       /* Bad usage, or a mistake in a file. */
    ERROR_UNAVAILABLE = 3, /* No broker, no sandbox, no room on the disk, or a fault of ours. */
} ErrorKind;

#define AGON_ERROR agon_error_quark()
GQuark agon_error_quark(void);

/* Sets *error and returns false, so that a function can end with `return error_set(...)`. */
bool error_set(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, as "SUBJECT: what errno says". */
bool error_from_errno(GError **error, ErrorKind kind, const char *subject);

/* An error from another library counts as ERROR_INPUT. */
ErrorKind error_kind(const GError *error);
