/* What this machine knows of brokers that took over from another, kept beside the saved logins so
 * that a program which starts afresh knows it too. Until a standby is promoted there is no file. */
#pragma once

#include "shared/wire/keys.h"
#include "shared/wire/message.h"

/* Whether a later broker of the same contest has been met. */
bool succession_is_past(const CurveKey *broker_key, const Wire__Welcome *welcome);

void succession_note(const CurveKey *broker_key, const Wire__Welcome *welcome, const char *address);

/* The place in the list of the address that answered last, or 0. */
size_t succession_first_address(const CurveKey *broker_key, char *const *addresses);
