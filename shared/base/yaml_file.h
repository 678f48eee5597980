/* YAML, and JSON as a part of it. */
#pragma once

#include "shared/base/document.h"

/* NULL after reporting bad syntax, or a file that is too large, too deep, or too large once its
 * aliases are expanded. The root of an empty file is VALUE_NONE. */
Document *yaml_file_load(const char *path, Findings *findings);

/* 1000 for each of 1_000, +1000, 1.0e+3 and 0x3e8. Any other text only loses the underscores
 * between its digits. Values keep their text as written, since 1_2 may be a name. Caller frees. */
char *yaml_number_in_decimals(const char *text);
