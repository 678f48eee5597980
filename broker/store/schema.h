/* The store's tables, as the steps that lead from an empty file to the present format. */
#pragma once

#include <stddef.h>

/* Step N turns format version N into N + 1. A released step never changes. */
extern const char *const schema_steps[];
extern const size_t schema_version;
