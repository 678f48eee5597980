/* The lines that open a C or C++ source, up to its last system header there: what a precompiled
 * header can take the place of. */
#pragma once

#include "shared/problem/language.h"
#include "shared/problem/problem.h"

typedef struct {
    char *directives;  /* One a line, without comments. */
    char *pragmas;     /* Those among them. */
    size_t size_bytes; /* Of the part of the source that they come from. */
    bool has_whole_library;
} Opening;

/* Whether the language's speed-up can be made of an opening. */
bool opening_suits(const Language *language);

/* NULL if there is none; if it starts with the whole library, as the plain speed-up does; or if it
 * has pragmas and the source goes on to change how it is optimised. */
Opening *opening_find(const char *source);
void opening_free(Opening *opening);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, opening_free)

/* The source with the speed-up's headers in place of its opening. Every other line keeps its
 * number. Caller frees. */
char *opening_replace(const Opening *opening, const char *source);

/* What a speed-up is made of, written into the folder: the headers, and one source as it is
 * (plain.txt) and as opening_replace leaves it (quick.txt), which must compile to the same code. */
Program *opening_write_kit(const Opening *opening, const char *folder, GError **error);
