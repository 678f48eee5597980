/* What one more run would mean under the contest's rules. */
#pragma once

#include "console/ui/frame/form.h"

void submit_hints_write(Form *form, const App *app, const Wire__ProblemSummary *problem);
