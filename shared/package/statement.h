/* A package's statement. */
#pragma once

#include "shared/package/reader.h"

/* Sets the problem's statement from the best of the files called problem or statement, in the
 * package itself or in its statement folder. Returns the title in it, or NULL. Caller frees. */
char *statement_read(Reader *reader);
