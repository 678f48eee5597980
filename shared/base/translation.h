/* What a contestant reads goes through gettext. Until a program turns that on, all is English. */
#pragma once

#include <libintl.h>
#include <stdbool.h>

/* The text must not be empty, for which gettext gives the catalogue's heading. */
#define _(text) gettext(text) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
/* Marks a text in a table; whatever shows it calls _(). */
#define N_(text) text

/* Takes the language from the environment, and the catalogue from ../share/locale, relative to the
 * program. Call it first in main. */
void translation_start(void);
void translation_switch(bool is_on);
