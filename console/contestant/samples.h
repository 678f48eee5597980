/* A problem's samples as files. */
#pragma once

#include "shared/wire/message.h"

/* Writes C-1.in, C-1.ans and so on in the folder, or C-1.txt for a dialogue, and never over a
 * file that is there. Returns a sentence on what was done. Caller frees. */
char *samples_save(const Wire__ProblemSummary *problem, const Wire__Statement *statement,
                   const char *folder, GError **error);
