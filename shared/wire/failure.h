/* The words of a Failure. The broker writes English, and a console reads its user's language. */
#pragma once

#include "shared/wire/message.h"

/* The pattern with its arguments, or else the message, through gettext. Caller frees. */
char *failure_words(const Wire__Failure *failure);
