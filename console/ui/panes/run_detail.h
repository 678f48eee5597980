/* One run in full, in panes. The jury gets more of them than a team does. */
#pragma once

#include "console/ui/frame/view.h"

extern const ViewKind run_detail_view; /* Its item is the run. */

/* For the jury's key: to the next line that differs, or else to the next failed test. */
void run_detail_next_difference(View *view);

void run_detail_write_tests(Page *page, const Wire__RunDetail *detail);
void run_detail_write_history(Page *page, const Wire__RunDetail *detail);
