/* What the teams' commands for clarifications share with the jury's. */
#pragma once

#include "shared/base/command.h"
#include "shared/wire/message.h"

json_t *clarification_to_json(const Wire__Clarification *item);

/* Logs in, sends the request, and reports the clarification that comes back. */
bool clarification_send(Invocation *invocation, const Wire__Request *request, GError **error);
