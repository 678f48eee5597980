/* The files that teams may save. Of two with one name, the first counts. */
#pragma once

#include "shared/package/reader.h"

/* False, with a warning, for a link to nowhere, as to a PDF that is still to be built. */
bool attachments_is_there(const Reader *reader, const char *name);

void attachments_add(Reader *reader, const char *name, const char *as);
void attachments_add_folder(Reader *reader); /* All that is in attachments/. */

/* Adds the pictures that a statement's text shows. The files that it includes join the sources, if
 * there are any. Both must lie in the statement's folder or below it. */
void attachments_add_used(Reader *reader, const char *statement, const char *text,
                          Program *sources);
