/* The one gate between anyone's text and a screen. */
#pragma once

#include "shared/base/text.h"

/* The text defused and, unless the locale is UTF-8, spelled in ASCII. Caller frees. */
char *glyphs_of(const char *text, gssize size_bytes, TextShape shape);

/* What ends a text that was cut short; one column wide. */
gunichar glyphs_ellipsis(void);

/* The columns that one line of text takes on a screen. */
int glyphs_width(const char *text);

/* The text that the arguments of the enclosing printf-like function make. Caller frees. */
#define FORMATTED(format)                                      \
    ({                                                         \
        va_list arguments;                                     \
        va_start(arguments, format);                           \
        char *formatted = g_strdup_vprintf(format, arguments); \
        va_end(arguments);                                     \
        formatted;                                             \
    })
