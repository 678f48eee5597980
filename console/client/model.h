/* What one account knows of the contest: the broker's snapshot, kept current by its updates.
 * Every pointer into it is a loan until the next update, so remember items by their keys. */
#pragma once

#include "shared/problem/language.h"
#include "shared/scoring/ranking.h"
#include "shared/wire/message.h"

typedef struct {
    Wire__Contest *contest;    /* NULL until the first snapshot. */
    GPtrArray *languages;      /* Language: those that this account may submit in. */
    GPtrArray *runs;           /* Wire__Run, by rising id. */
    GPtrArray *clarifications; /* Wire__Clarification, by rising id. */
    GPtrArray *rejudges;       /* Wire__Rejudge, by rising id; for the jury. */
    GPtrArray *rulings;        /* Wire__Ruling, likewise. */
    GPtrArray *tasks;          /* Wire__Task, by rising id. */
    GPtrArray *log;            /* Wire__LogEntry, likewise; for the jury. */
    GHashTable *accounts;      /* Wire__Account by login; for the jury. */
    Wire__Health *health;      /* For the jury, or NULL. */
    GArray *standings;         /* Placing, in order; each `item` is a Wire__Row. */
    uint64_t revision;         /* Rises with each update, */
    uint64_t board_revision;   /* and this with each that bears on the standings. */

    bool cuts_solve_times; /* To the minute, as screens show them, which makes most cells alike. */

    GHashTable *rows;
    GHashTable *cells;       /* Wire__Cell by its packed form. The rows borrow them. */
    int64_t contest_mono_ms; /* When `contest` arrived. */
} Model;

Model *model_new(void);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Takes the parts of an update that was unpacked or cloned, and leaves it empty. */
void model_apply(Model *model, Wire__Update *update, int64_t mono_ms);

/* By the broker's clock, whatever this machine's says. */
int64_t model_contest_ms(const Model *model, int64_t mono_ms);

/* Each gives NULL, or -1, if there is none. */
const Wire__Run *model_run(const Model *model, uint32_t id);
const Wire__Clarification *model_clarification(const Model *model, uint32_t id);
const Wire__Rejudge *model_rejudge(const Model *model, uint32_t id);
const Wire__Task *model_task(const Model *model, uint32_t id);
const Placing *model_placing(const Model *model, const char *login);
int model_problem_index(const Model *model, const char *label); /* In any letter case. */
const Wire__ProblemSummary *model_problem(const Model *model, const char *label);
const Wire__ProblemSummary *model_problem_at(const Model *model, int index);

Wire__Limits model_limits(const Wire__ProblemSummary *problem); /* Zeroes if it has none. */

/* Whether the public standings hide verdicts now, whatever this account's own show. */
bool model_is_frozen(const Model *model);

/* Whether the jury has published the results, by thawing or finalizing them. */
bool model_has_results(const Model *model);

/* Whether the standings count points on the problem, which may be NULL, or only its verdicts. */
bool model_counts_points(const Model *model, const Wire__ProblemSummary *problem);
bool model_shows_score(const Model *model, const Wire__Run *run); /* It has one that matters. */
size_t model_count_subtasks(const Model *model, const Wire__Run *run); /* Those worth showing. */

/* The language's name, or else its id. */
const char *model_language_name(const Model *model, const char *id);
