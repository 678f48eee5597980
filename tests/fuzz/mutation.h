/* Changes to a message of any type that leave it a message, so that no input is lost in unpacking.
 */
#pragma once

#include "shared/wire/message.h"

/* Remembers the message's values, to put them into fields of the same name or type later. It must
 * last. */
void mutation_learn(ProtobufCMessage *message);

/* Changes one field, at any depth. The message must be the arena's. */
void mutation_apply(ProtobufCMessage *message, Arena *arena, GRand *dice);
