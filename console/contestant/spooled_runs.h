/* Submissions that have no receipt yet, as rows among a team's runs. */
#pragma once

#include "console/ui/frame/app.h"

void spooled_runs_list(View *view); /* Adds their items, which are no run's. */
SpooledRun *spooled_run_of_item(const App *app, ItemId id); /* NULL for a run. */
SpooledRun *spooled_run_selected(const View *view);         /* Likewise. */

const SpooledRun *spooled_run_on(const App *app,
                                 const char *problem); /* One that waits, or NULL. */

Phrase spooled_run_state(const SpooledRun *spooled);
void spooled_run_pane_draw(const SpooledRun *spooled, Area area);

/* For the keys of the list. */
void spooled_run_ask_to_cancel(View *view);
void spooled_run_send_again(View *view);
const char *spooled_run_label_for_cancel(const View *view);
