/* What this machine knows of brokers that took over from another, kept beside the saved logins so
 * that a program which starts afresh knows it too. Until a standby is promoted there is no file. */
#pragma once

#include "shared/wire/keys.h"
#include "shared/wire/message.h"

#define SUCCESSION_FIRST_EPOCH 1

/* Whether a later broker of the same contest has been met. */
bool succession_is_past(const CurveKey *broker_key, const Wire__Welcome *welcome);

/* Keeps the welcome's notice; and its epoch and address, unless its broker has been replaced. */
void succession_note(const CurveKey *broker_key, const Wire__Welcome *welcome, const char *address);

/* Gives the hello the notices that are kept, and that of the last welcome, which may be NULL. */
void succession_show_notices(const CurveKey *broker_key, const Wire__Welcome *last, Arena *arena,
                             Wire__Hello *hello);

/* The place in the list of the address that answered last, or 0. */
size_t succession_first_address(const CurveKey *broker_key, char *const *addresses);
