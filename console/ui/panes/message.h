/* What dialogs about one problem share. */
#pragma once

#include "console/ui/frame/form.h"

/* A form's choice among the problems: 1 is the first, and 0 is `none`, which may be NULL if one
 * must be chosen. Returns the chosen one. */
const Wire__ProblemSummary *message_choose_problem(Form *form, const Model *model,
                                                   const char *label, int *choice,
                                                   const char *none);
