/* The languages on offer, with their versions and commands, for a screen and for a shell. */
#pragma once

#include "console/ui/page.h"

void languages_write(Page *page, const Wire__Contest *contest);

const char *languages_version(const Wire__Contest *contest, const char *id); /* NULL if unknown. */

/* As it would be typed, for the words of a language's command. Caller frees. */
char *languages_spell(char *const *words, size_t count);
