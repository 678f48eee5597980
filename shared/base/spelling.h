/* The names of keys, columns and choices, as people spell and misspell them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Equal but for letter case, spaces, hyphens and underscores. */
bool spelling_matches(const char *a, const char *b);

/* The name that the word is probably a slip for, or NULL. */
const char *spelling_suggest(const char *word, const char *const *names, size_t count);
