/* What one more run would mean under the contest's rules. */
#pragma once

#include "console/ui/frame/form.h"

void stakes_write(Form *form, const Desk *desk, const Wire__ProblemSummary *problem);
