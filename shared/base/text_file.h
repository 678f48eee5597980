/* Text files that an organiser wrote. */
#pragma once

#include "shared/base/findings.h"

#include <stdint.h>

typedef struct {
    const char *encoding; /* As iconv names it. */
    const char *cure;     /* What to do about a file that is in another. */
    int64_t limit_bytes;
} TextFileKind;

/* UTF-8 with LF line ends and no byte-order mark; NULL after reporting why not. Caller frees. */
char *text_file_read(const char *path, const TextFileKind *kind, Findings *findings);

/* The same for a file that has to be in UTF-8. */
char *text_file_read_utf8(const char *path, int64_t limit_bytes, Findings *findings);

/* Cuts the next line off *rest, in place. NULL at the end. */
char *text_take_line(char **rest);

/* The same bytes with LF for each CRLF. NULL if there is none, or if they are not text. */
GBytes *text_without_crlf(GBytes *bytes);
