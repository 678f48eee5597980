/* How a run is shown, in a list and below one, on both sides. */
#pragma once

#include "console/ui/frame/pending_request.h"

/* The run's tests, sources and messages, kept current as it is judged. NULL until they come. */
const Wire__RunDetail *run_follow(Query *query, View *view, const Wire__Run *run);
const Wire__TestResult *run_failed_test(const Wire__RunDetail *detail); /* Or NULL. */

/* Cells for a list of runs. */
void run_add_problem(Grid *grid, const Model *model, const char *label); /* "C Orchard Fences" */
void run_add_time(Grid *grid, const Wire__Run *run);

/* The label of the selected run's problem, for ViewKind. */
const char *run_selected_problem(const View *view);

/* Labelled lines: each subtask's score, one sign for each test, and what the judging found out. The
 * detail may be NULL. */
void run_write_subtasks(Page *page, const Model *model, const Wire__Run *run);
void run_write_tests(Page *page, const Wire__Run *run, const Wire__RunDetail *detail);
void run_write_remarks(Page *page, const Wire__RunDetail *detail);

/* The pane that follows the selection of a list of runs. */
void run_pane_draw(View *view, Query *query, Area area);
