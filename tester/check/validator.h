/* ICPC output validators. */
#pragma once

#include "tester/build.h"

/* Gives AC or WA; JE if the validator does not keep to its protocol. *message is what it wrote for
 * the jury, or NULL. VERDICT_NONE, with the error, is a fault of this machine. */
Verdict validator_check(Slot *slot, const Build *validator, const Test *test, int output_fd,
                        char **message, GError **error);
