/* What an app shows until the broker has admitted it. */
#pragma once

#include "console/ui/frame/app.h"

extern const Suite lobby_suite;

/* Opens the login dialog, or starts it afresh. The login may be NULL. */
void login_ask(App *app, const char *login);
