/* All but the runs that standings depend on, with the rulings that stand sorted by what they are
 * about. When a ruling is made, the terms and the standings are made anew. */
#pragma once

#include "shared/contest/clock.h"
#include "shared/scoring/rules.h"

typedef struct {
    const Settings *settings;
    const GPtrArray *accounts; /* Their positions are the teams' numbers. */
    const GPtrArray *problems; /* Likewise. */
    const GPtrArray *rulings;
    Clock *clock;

    GHashTable *overrides;        /* By run, a GPtrArray of Ruling, oldest first. */
    GHashTable *overridden_parts; /* Owns the subtasks' scores that overrides make. */
    GHashTable *ignored_runs;
    uint32_t team_count;
    GPtrArray **team_rulings; /* By team: its penalties, points and disqualification; or NULL. */
    bool *is_withdrawn;       /* By problem. */
} Terms;

/* Borrows all four. */
Terms *terms_new(const Settings *settings, const GPtrArray *accounts, const GPtrArray *problems,
                 const GPtrArray *rulings);
void terms_free(Terms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terms, terms_free)

/* The attempt with the verdict and the score that the jury has given it, if it has. Its parts
 * may then be a loan from the terms. */
Attempt terms_override(const Terms *terms, uint32_t problem, Attempt attempt);
bool terms_overrule(const Terms *terms, uint32_t run);
bool terms_ignore(const Terms *terms, uint32_t run);
bool terms_disqualify(const Terms *terms, uint32_t team);
bool terms_rank(const Terms *terms, uint32_t team);

/* Whether a run of the team at this time is within its contest. */
bool terms_count(const Terms *terms, uint32_t team, int64_t contest_ms);
