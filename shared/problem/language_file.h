/* languages.yaml. */
#pragma once

#include "shared/problem/language.h"

/* Reads the file into the list: a known id has the given keys replaced, a new one is added. */
void language_file_load(GPtrArray *languages, const char *path, Findings *findings);
