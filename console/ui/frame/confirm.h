/* A question before something that cannot be taken back. */
#pragma once

#include "console/ui/frame/view.h"

typedef struct {
    const char *title;
    const char *verb;
    Action act; /* Is given the view that asked. */
    bool starts_on_cancel;
} Confirmation;

void confirm(View *view, Confirmation confirmation, const char *consequence_format, ...)
    G_GNUC_PRINTF(3, 4);

bool confirm_is_asking(const View *view, Action act);
