/* YAML, and JSON as a part of it. */
#pragma once

#include "shared/base/document.h"

/* NULL after reporting bad syntax, or a file that is too large, too deep, or too large once its
 * aliases are expanded. The root of an empty file is VALUE_NONE. */
Document *yaml_file_load(const char *path, Findings *findings);
