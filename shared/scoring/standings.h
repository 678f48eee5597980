/* The standings, kept up to date one attempt at a time. Teams and problems are numbered from 0. */
#pragma once

#include "shared/contest/account.h"
#include "shared/scoring/rules.h"

typedef struct Standings Standings;

/* Every account gets a row under its own number; those that are not teams are never listed.
 * Attempts from hidden_from_contest_ms on count as pending. The arguments are borrowed. */
Standings *standings_new(const Settings *settings, const GPtrArray *accounts,
                         uint32_t problem_count, int64_t hidden_from_contest_ms);
void standings_free(Standings *standings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standings, standings_free)

/* Adds the attempt, or gives its run a new verdict. Outside the contest's time it does not count.
 */
void standings_record(Standings *standings, uint32_t team, uint32_t problem, Attempt attempt);

const Total *standings_total(const Standings *standings, uint32_t team);
const Cell *standings_cell(const Standings *standings, uint32_t team, uint32_t problem);

/* Among ranked teams, and only once no earlier run on the problem is pending. */
bool standings_is_first(const Standings *standings, uint32_t team, uint32_t problem);

/* The teams in order, as Placing, with the team's number in `item`. */
GArray *standings_rank(const Standings *standings);

/* The teams whose rows have changed since the last call, as uint32_t, by number. */
GArray *standings_take_changes(Standings *standings);
