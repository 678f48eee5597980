/* What a desk shows until the broker has admitted it. */
#pragma once

#include "console/ui/frame/desk.h"

extern const Suite lobby_suite;

/* Opens the login dialog, or starts it afresh. The login may be NULL. */
void login_ask(Desk *desk, const char *login);
