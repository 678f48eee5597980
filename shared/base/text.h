/* Text that may come from anyone, and small helpers for names. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TEXT_ONE_LINE, /* Line breaks and tabs are escaped too. */
    TEXT_LINES,    /* Line breaks and tabs are kept; CRLF becomes LF. */
} TextShape;

/* Valid UTF-8 that a terminal only displays: control characters, direction overrides and stray
 * bytes become escapes such as \x1b. A size of -1 means up to the NUL. Caller frees. */
char *text_defuse(const char *text, gssize size_bytes, TextShape shape);

/* Whether the bytes are a program's text in UTF-16, with or without a byte-order mark. */
bool text_is_utf16(const uint8_t *data, size_t size_bytes);

/* Terminal columns. The text must be valid UTF-8. */
int text_char_width(gunichar character);
int text_width(const char *text);

/* Orders runs of digits by their value, so that "9" comes before "10". */
int text_compare_naturally(const char *a, const char *b);

/* The position of a name in a list, in any letter case; -1 if absent. NULL entries are skipped. */
int text_index_of(const char *name, const char *const *names, size_t count);

/* "a, b or c". Caller frees. */
char *text_list_choices(const char *const *names, size_t count);

/* "" for one, else "s". */
const char *text_plural(int64_t count);

static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}
