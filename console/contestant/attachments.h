/* The files that come with a problem. They are saved in a folder such as C-files. */
#pragma once

#include "console/ui/frame/view.h"

void attachments_open(View *view, const Wire__Statement *statement);

/* The place, from 1, of the PDF in the statement's language, or else of the first; 0 for none. */
ItemId attachments_find_pdf(const Wire__Statement *statement);
void attachments_open_pdf(View *view, const Wire__Statement *statement);

extern const ViewKind attachments_view;
