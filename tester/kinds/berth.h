/* The cores that one test runs on, which no other test of this workshop uses meanwhile. */
#pragma once

#include "tester/workshop.h"

typedef struct Berth Berth;

/* For more than one core, it waits for neighbouring slots to finish their tests, and borrows their
 * cores. With too few slots it takes idle cores; with too few of those, all that there are. */
Berth *berth_take(Slot *slot, uint32_t core_count);
void berth_release(Berth *berth);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Berth, berth_release)

/* Where to run the test's jobs, from the same thread. */
Slot *berth_slot(const Berth *berth);
