/* What a package says about languages: the files that join a submission, and which it allows.
 *
 * It may name a language by its id, or by that of the first language with the same ending: "cpp"
 * stands for C++20 too. */
#pragma once

#include "shared/package/reader.h"

/* From include/LANGUAGE/ and include/default/. */
void includes_read(Reader *reader);

/* From the key `languages`. */
void includes_limit_languages(const Reader *reader, const Value *value);
