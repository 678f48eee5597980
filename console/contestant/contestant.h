/* The contestant's console. The jury's dashboard borrows its problems and its way of submitting. */
#pragma once

#include "console/ui/frame/app.h"

extern const Suite contestant_suite;

extern const ViewKind problems_view;
extern const ViewKind statement_view; /* Its item is the problem's place, from 1. */
extern const ViewKind samples_view;   /* Over a statement. */
extern const ViewKind own_runs_view;
extern const ViewKind clarifications_view;
extern const ViewKind more_view;
extern const ViewKind languages_view;
extern const ViewKind restore_view;
