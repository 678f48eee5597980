/* Makes speed-ups of the openings that a tester meets, one at a time and in the background. */
#pragma once

#include "tester/opening.h"
#include "tester/workshop.h"

Precompiler *precompiler_new(Workshop *workshop);
void precompiler_free(Precompiler *precompiler); /* Waits, so stop the workshop first. */

/* A source with this opening has been compiled without its speed-up. For any thread. */
void precompiler_note(Precompiler *precompiler, const Language *language, const Opening *opening);
