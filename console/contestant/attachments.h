/* The files that come with a problem. They are saved in a folder such as C-files. */
#pragma once

#include "console/ui/frame/view.h"

void attachments_open(View *view, const Wire__Statement *statement);

extern const ViewKind attachments_view;
