/* The standings, kept up to date one attempt at a time. Teams and problems are numbered from 0. */
#pragma once

#include "shared/scoring/terms.h"

typedef struct Standings Standings;

/* To the public, a run from the freeze on is pending whatever has become of it, and a penalty or
 * points given since then are not there. */
typedef enum { STANDINGS_TRUE, STANDINGS_PUBLIC } StandingsView;

/* Every account gets a row under its own number; those that are not teams are never listed. */
Standings *standings_new(const Terms *terms, StandingsView view); /* Borrows the terms. */
const Terms *standings_terms(const Standings *standings);
void standings_free(Standings *standings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standings, standings_free)

/* Adds the attempt, or gives its run a new verdict. The terms say whether and how it counts. */
void standings_record(Standings *standings, uint32_t team, uint32_t problem, Attempt attempt);

/* The same for many attempts, at less cost: enter them oldest first, then settle once. No rows are
 * reported as changed. Entering says whether the attempt counts. */
bool standings_enter(Standings *standings, uint32_t team, uint32_t problem, Attempt attempt);
void standings_settle(Standings *standings);

const Total *standings_total(const Standings *standings, uint32_t team);
const Cell *standings_cell(const Standings *standings, uint32_t team, uint32_t problem);
/* The cell's Attempt, oldest first, with only the verdicts that this view knows. NULL for none. */
const GArray *standings_attempts(const Standings *standings, uint32_t team, uint32_t problem);

/* Among ranked teams, and only once no earlier run on the problem is pending. */
bool standings_is_first(const Standings *standings, uint32_t team, uint32_t problem);

/* The attempts and the arithmetic behind a cell, in lines of words. Caller frees. */
char *standings_explain(const Standings *standings, uint32_t team, uint32_t problem);

/* The teams in order, as Placing, with the team's number in `item`. */
GArray *standings_rank(const Standings *standings);

/* The revision rises whenever a row comes to look otherwise, and that row gets the new number. */
uint64_t standings_revision(const Standings *standings);
uint64_t standings_row_revision(const Standings *standings, uint32_t team);

/* Goes on from the revisions of the standings that these replace, whose terms must still exist. */
void standings_succeed(Standings *standings, const Standings *earlier);
