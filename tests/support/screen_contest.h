/* A contest in its third hour, as the broker would tell it to the team "otters" or to the jury. */
#pragma once

#include "shared/contest/clock.h"
#include "tests/support/screen_rig.h"

#define AT(hours, minutes) ((hours)*MS_PER_HOUR + (minutes)*MS_PER_MIN)

/* A screen that has been sent the snapshot. */
Screen *screen_of_team(void);
Screen *screen_of_jury(void);

/* Parts to change and send. They belong to the screen's arena. */
Wire__Update *sample_snapshot(Screen *screen);
void sample_add_problem(Screen *screen, Wire__Contest *contest, const char *name);
Wire__Row *sample_row(Screen *screen, const char *login, const char *name, const char *cells);
Wire__Run *sample_run(Screen *screen, uint32_t id, const char *team, const char *problem,
                      Verdict verdict);
Wire__Clarification *sample_question(Screen *screen, uint32_t id, const char *team,
                                     const char *problem, const char *question);
Wire__Excerpt *sample_excerpt(Screen *screen, const char *content);
Wire__RunDetail *sample_detail(Screen *screen, uint32_t id); /* Of a run in the model. */

/* Under other rules: no runs, two groups, and on C the subtasks of 30 and 70 points. */
Wire__Update *sample_scored_snapshot(Screen *screen, Scoring scoring);
Wire__Run *sample_scored_run(Screen *screen, uint32_t id, int first_points, int second_points);

void screen_push_run(Screen *screen, Wire__Run *run);
void screen_push_clarification(Screen *screen, Wire__Clarification *clarification);
void screen_push_phase(Screen *screen, Phase phase, int64_t contest_ms);

/* Answers the oldest request, which must be for a preview, with one in which no team moves. */
void screen_reply_preview(Screen *screen, const char *effect);
