/* One run in full, in panes. The jury gets more of them than a team does. */
#pragma once

#include "console/ui/frame/view.h"

extern const ViewKind run_detail_view; /* Its item is the run. */
