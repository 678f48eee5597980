/* A contest's results as the reader of an export may see them: a spectator, or else the jury. */
#pragma once

#include "broker/audience/audience.h"
#include "broker/history/history.h"

typedef struct {
    Arena *arena;
    const Wire__Contest *contest;
    GArray *placings; /* Ranked. */
    StandingsView view;

    /* The rest is NULL for a history, and for a sum of rounds. */
    ContestFolder *contest_folder;
    Ledger *ledger;
    Scheduler *scheduler;
    const Standings *standings;
    GArray *runs; /* PastRun: those in the standings, oldest first, without hidden verdicts. */
} Results;

/* Of the rounds, which are RoundSource. */
Results *results_load(const GArray *sources, StandingsView view, GError **error);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

Audience results_audience(const Results *results, Arena *arena);

const Member *results_team(const Results *results, const Wire__Row *row);

/* The minute of a row's last solved problem, or 0. */
int64_t results_last_minute(const Wire__Row *row);
