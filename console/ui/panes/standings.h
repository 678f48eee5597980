/* The Standings tab of every role. */
#pragma once

#include "console/ui/frame/view.h"

extern const ViewKind standings_view; /* Its list's items are the quarks of logins. */

/* Shows the problems that come next, or after the last ones the first. */
void standings_turn_columns(View *view);
