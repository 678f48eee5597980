/* Source text with its keywords, literals and comments set apart. One lexer serves all languages:
 * only the way of writing comments follows the file's ending. */
#pragma once

#include "console/ui/canvas.h"

/* A style for each byte. Caller frees. */
Style *highlight_source(const char *file_name, const char *text, size_t size_bytes);
