/* What came of a free try, set the same for a screen and for a shell. */
#pragma once

#include "console/ui/page.h"

/* The program compiled, but the problem has no samples and no input was given. */
bool try_ran_nothing(const Wire__RunDetail *result);

Phrase try_outcome(const Wire__Submit *asked, const Wire__RunDetail *result);

/* Returns the line on which the first failed test begins, or 0. */
int try_write_report(Page *page, const Wire__Submit *asked, const Wire__RunDetail *result);
