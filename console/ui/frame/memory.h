/* What a desk leaves in its locker, so that a closed window costs nothing. A disk that fails is not
 * reported from here: the desk works as well without. */
#pragma once

#include "console/ui/frame/desk.h"

/* The drafts, and which answers have been read. Keeping writes only if they have changed. */
void memory_recall_notes(Desk *desk);
void memory_recall_draft(const Desk *desk, const char *name, Field *draft);
void memory_keep_notes(Desk *desk);

/* The contest as a team last saw it, for a console that starts while the link is down. The key is
 * the account's, so that nobody else is shown it. Recalling gives its age, or -1 if there is none.
 */
void memory_keep_contest(const Desk *desk, const CurveKey *key);
int64_t memory_recall_contest(Desk *desk, const CurveKey *key, const Suite *suite);
