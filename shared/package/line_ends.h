/* A package that was made on Windows was proved there, where programs neither see nor write the
 * carriage return of a line end. Here they would. */
#pragma once

#include "shared/package/reader.h"

/* Replaces each text file that has CRLF with a copy that has LF: tests, scripts, data and
 * attachments. Sources with no #! line stay as they are, since compilers take both. */
void line_ends_convert(const Reader *reader);
