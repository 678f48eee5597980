/* What a team changed between two of its runs. */
#pragma once

#include "console/client/model.h"

/* The team's latest run on the same problem before this one, or NULL. */
const Wire__Run *source_diff_previous(const Model *model, const Wire__Run *run);

/* Lines that begin with -, + or a space, each stretch under a line that begins with @. Empty if the
 * sources are the same. Caller frees. */
char *source_diff(const Wire__RunDetail *before, const Wire__RunDetail *after);
