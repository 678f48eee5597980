/* What a team may read of a compiler's output, when the jury's files were compiled with its own. */
#pragma once

#include "tester/compile/sources.h"

/* The output without the messages about the jury's secret files, and without their text. Of a
 * message about a missing or mistyped function, the name and the types remain. The output must have
 * the files' true names. NULL is a fault of ours. Caller frees. */
char *diagnostics_for_team(const char *output, const Sources *sources, const GPtrArray *languages,
                           GError **error);
