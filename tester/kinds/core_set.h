/* The cores that one test runs on, which no other test of this slot pool uses meanwhile. */
#pragma once

#include "tester/slots/slot_pool.h"

typedef struct CoreSet CoreSet;

/* For more than one core, it waits for neighbouring slots to finish their tests, and borrows their
 * cores. With too few slots it takes idle cores; with too few of those, all that there are. */
CoreSet *core_set_take(Slot *slot, uint32_t core_count);
void core_set_release(CoreSet *core_set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CoreSet, core_set_release)

/* Where to run the test's jobs, from the same thread. */
Slot *core_set_slot(const CoreSet *core_set);
