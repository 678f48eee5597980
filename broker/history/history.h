/* A past contest, from a file of its runs. It needs neither packages nor a store. */
#pragma once

#include "shared/scoring/standings.h"

typedef struct {
    uint32_t team;
    uint32_t problem;
    Attempt attempt;
} PastRun;

int past_runs_compare(const void *first, const void *second); /* The oldest first. */

typedef struct {
    Settings *settings;
    GHashTable *given_keys; /* Of the settings that a feed can bring, those in contest.yaml. */
    GPtrArray *accounts;
    GPtrArray *problems; /* With no tests. */
    GArray *runs;        /* PastRun, oldest first. */

    GHashTable *teams_by_login;
    GPtrArray *parts; /* Owns those of the attempts. */
} History;

/* From a CSV or an ICPC event feed. The folder may be NULL. Prints the mistakes that it finds. */
History *history_load(const char *folder, const char *path, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

Standings *history_score(const History *history, const Terms *terms, StandingsView view);

/* The rest is for the readers. */

/* Each gives a position, or -1. */
int history_find_team(const History *history, const char *login);
int history_find_problem(const History *history, const char *label_or_id);

uint32_t history_add_team(History *history, Account *account); /* Takes it. */
Problem *history_add_problem(History *history, const char *id, const char *label);

/* Numbers the run. One with a score and no verdict is accepted if that is the full score. */
void history_add_run(History *history, PastRun run);

/* As in "1:02:03.456", or with a minus before it. */
bool history_parse_time(const char *text, int64_t *out_ms);

/* One mistake tends to be on every line, so the readers stop after a screenful. */
bool history_has_many_mistakes(const Findings *findings);
