/* The jury's dashboard. */
#pragma once

#include "console/jury/actions.h"
#include "console/ui/frame/desk.h"

extern const Suite jury_suite;

extern const ViewKind overview_view;
extern const ViewKind all_runs_view;
extern const ViewKind inbox_view;
extern const ViewKind testers_view;
extern const ViewKind explanation_view; /* Its item is the quark of a login. */

char *field_trimmed(Arena *arena, const Field *field);

void reload_open(View *view);
void answer_open(View *view, ItemId question);
Field *answer_draft(Desk *desk, ItemId question);
void announce_open(View *view);

unsigned inbox_count_waiting(const Model *model);

ItemId tester_id(const Wire__Tester *tester);
const Wire__Tester *testers_find(const Model *model, ItemId id); /* Or NULL. */
unsigned testers_count_online(const Model *model);
bool tester_needs_attention(const Wire__Tester *tester); /* It is silent, or differs. */

/* Asks for a reason, starts the trial, and goes on to its preview. */
void rejudge_open(View *view, const char *filter, unsigned run_count);
void rejudge_open_preview(Desk *desk, ItemId rejudge);
bool rejudge_is_open(const Wire__Rejudge *rejudge);

/* Rejudges the run that is open, or else the marked runs, or else the selected one. */
void all_runs_rejudge(View *view);
void all_runs_unmark(View *view); /* Does nothing to a view of another kind. */
