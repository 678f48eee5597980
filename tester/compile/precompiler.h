/* Makes speed-ups of the openings that a tester meets, one at a time and in the background. */
#pragma once

#include "tester/compile/opening.h"
#include "tester/slots/slot_pool.h"

Precompiler *precompiler_new(SlotPool *pool);
void precompiler_free(Precompiler *precompiler); /* Waits, so stop the slot pool first. */

/* A source with this opening has been compiled without its speed-up. For any thread. */
void precompiler_note(Precompiler *precompiler, const Language *language, const Opening *opening);
