/* Proves a language on this machine, by judging its probe program as if a team had sent it. */
#pragma once

#include "tester/slots/slot_pool.h"

/* Gives the toolchain's version, with a remark if small memory limits are too small for it. NULL if
 * the language does not work here. Caller frees. */
char *probe_language(Slot *slot, const Language *language, GError **error);

/* Millions of steps a second of a fixed program in C, by processor time. 0 if it cannot run. */
uint32_t probe_speed(Slot *slot);
