/* What an app leaves in its state folder, so that a closed window costs nothing. A disk that fails
 * is not reported from here: the app works as well without. */
#pragma once

#include "console/ui/frame/app.h"

/* The drafts, and which answers have been read. Keeping writes only if they have changed. */
void memory_recall_notes(App *app);
void memory_recall_draft(const App *app, const char *name, Field *draft);
void memory_keep_notes(App *app);

/* The contest as a team last saw it, for a console that starts while the link is down. The key is
 * the account's, so that nobody else is shown it. Recalling gives its age, or -1 if there is none.
 */
void memory_keep_contest(const App *app, const CurveKey *key);
int64_t memory_recall_contest(App *app, const CurveKey *key, const Suite *suite);
