/* The data/ folder of an ICPC package. */
#pragma once

#include "shared/package/reader.h"

/* Adds the tests. Each is checked with the given arguments, followed by those of the nearest
 * settings file that has any. */
void icpc_tests_read(Reader *reader, char *const *arguments);
