/* Languages as messages, and back. */
#pragma once

#include "shared/problem/language.h"
#include "shared/wire/message.h"

Wire__Language *language_to_wire(Arena *arena, const Language *language);
Language *language_from_wire(const Wire__Language *message);
GPtrArray *languages_from_wire(const Wire__Contest *contest);
