/* A package's statements, and the files that teams get with them. Nothing becomes public by lying
 * near a statement: a picture has to be used by it, or a file has to be in attachments/. */
#pragma once

#include "shared/package/reader.h"

/* For each language, the best of the files called problem or statement, in the package itself or in
 * its statement folder; and attachments/. Returns the title in the first, or NULL. Caller frees. */
char *statement_read(Reader *reader);

typedef struct {
    const char *name;
    const char *language; /* As in "en"; empty if it is unknown. */
    const char *encoding; /* NULL for UTF-8. */
} StatementFile;

/* The same from files that a format names, in any order. */
char *statement_read_files(Reader *reader, const StatementFile *files, size_t count);
