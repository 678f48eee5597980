/* The jury's dashboard, and the screens of its volunteers and of the projector. */
#pragma once

#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "console/ui/frame/app.h"

extern const Suite jury_suite;
extern const Suite volunteer_suite;
extern const Suite spectator_suite;

extern const ViewKind overview_view;
extern const ViewKind all_runs_view;
extern const ViewKind inbox_view;
extern const ViewKind testers_view;
extern const ViewKind jury_problems_view;
extern const ViewKind teams_view;
extern const ViewKind floor_view;
extern const ViewKind log_view;
extern const ViewKind explanation_view; /* Its item is the quark of a login. */
extern const ViewKind spread_view;      /* Its item is the run. */
extern const ViewKind save_view;        /* Likewise. */
extern const ViewKind rejudges_view;
extern const ViewKind public_board_view;
extern const ViewKind projector_view;

char *field_trimmed(Arena *arena, const Field *field);

/* The run that is open or selected, or NULL. */
const Wire__Run *jury_run_in(const View *view);

/* Adds the proof of a password that was typed again. False, after complaining, if none was. */
bool jury_prove(View *dialog, Arena *arena, Wire__Request *request, const Field *password);

bool jury_requires_admin(App *app); /* False, after saying so, for a judge. */
const char *account_label_for_add(const View *view);
void account_open_new(App *app, Role role);
void account_open_reset(View *view); /* For the selected login. */

void reload_open(View *view);
void announce_open(View *view);
void answer_open(View *view, ItemId question);
Field *answer_draft(App *app, ItemId question);
void inbox_show_next(App *app, const Wire__Reply *reply); /* Once an answer has gone. */
unsigned inbox_count_waiting(const Model *model);

/* Each of these is about the run in view. */
void review_open(View *view);
void rerun_open(View *view);
void save_open(View *view);

void proxy_open(View *view); /* Submits a file for a team. */

void log_draw_action(Area area, const char *what, const char *why); /* For the pane of a list. */

unsigned floor_count_open(const Model *model, Wire__TaskKind kind);
void floor_report(App *app, const Wire__Update *update);

ItemId tester_id(const Wire__Tester *tester);
const Wire__Tester *testers_find(const Model *model, ItemId id); /* Or NULL. */
unsigned testers_count_online(const Model *model);
/* It is silent, or differs from the others. */
bool tester_needs_attention(const Model *model, const Wire__Tester *tester);

/* Asks for a reason, starts the trial, and goes on to its preview. */
void rejudge_open(View *view, const char *filter, unsigned run_count);
/* The preview of applying an open rejudge, or of undoing one that was applied. */
void rejudge_take_up(App *app, ItemId id);
bool rejudge_awaits_decision(const Wire__Rejudge *rejudge);

/* Rejudges the run that is open, or else the marked runs, or else the selected one. */
void all_runs_rejudge(View *view);
void all_runs_unmark(View *view); /* Does nothing to a view of another kind. */
void all_runs_open(App *app, uint32_t run);

/* The filter KEY:VALUE, and more words after it. Caller frees. */
char *all_runs_filter(const char *key, const char *value, const char *more);
void all_runs_visit(App *app, const char *key, const char *value, const char *more);

/* Rejudges the selected problem's outdated runs, or if it has none, all of them. */
void jury_problems_rejudge(View *view);
