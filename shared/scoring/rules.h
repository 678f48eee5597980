/* What a rule set is: how attempts make a cell, and cells a total. One file holds each. */
#pragma once

#include "shared/contest/settings.h"
#include "shared/problem/problem.h"
#include "shared/scoring/ranking.h"

/* In place of a case's time. */
#define CASE_FAILED (-1)

/* A run as the standings see it. */
typedef struct {
    uint32_t run;
    int64_t contest_ms;
    Verdict verdict;
    bool has_score;
    Score score;
    /* NULL, or a loan of int64_t: each subtask's Score, or for `runtime` each case's ms. */
    const GArray *parts;
    Score surplus; /* What an override has given it beyond its parts. */
    bool is_overridden;
} Attempt;

/* Where a run stands in the order of all runs. Run 0: there is none, which comes last. */
typedef struct {
    int64_t contest_ms;
    uint32_t run;
} Moment;

Moment attempt_moment(const Attempt *attempt);
bool moment_is_earlier(Moment a, Moment b);

/* One team on one problem. */
typedef struct {
    uint32_t rejected; /* Judged attempts that count, other than the solving one. */
    uint32_t pending;
    Moment first_pending;
    bool is_solved;
    Moment solve;
    bool has_score;
    Score score;
    Score adjustment;       /* The part of the score that `points` rulings gave. */
    int64_t time_ms;        /* For `runtime`, */
    const GArray *cases_ms; /* with the parts of the run that counts, or NULL. */
} Cell;

typedef struct {
    uint32_t solved;
    int64_t penalty_min;
    Score score;
    int64_t time_ms;
    Score adjustment_score; /* The parts of the score and of the penalty that are in no cell. */
    int64_t adjustment_min;
    int64_t order[ORDER_LENGTH];
} Total;

/* What a cell is made from. */
typedef struct {
    const Settings *settings;
    const Problem *problem;
    const Attempt *attempts; /* In order of time. */
    size_t count;
    GString *story; /* NULL, or where the arithmetic is told in words. */
} Sheet;

typedef struct {
    Cell (*cell)(const Sheet *sheet);
    /* The total starts as what rulings add. */
    void (*total)(const Settings *settings, const Cell *cells, size_t count, Total *total);
} Rules;

extern const Rules icpc_rules;
extern const Rules ioi_rules;
extern const Rules kirov_rules;
extern const Rules olympiad_rules;
extern const Rules runtime_rules;

/* What teams are ordered by, the least first. Equal shares of a problem's points can differ by
 * millionths, so this looks no finer than thousandths. */
int64_t score_order(Score score);

int64_t round_solve_ms(TimeRounding rounding, int64_t contest_ms);

/* The rest is for rule sets. */

/* Adds a line to the story, about the attempt or, with NULL, about the cell. */
void sheet_tell(const Sheet *sheet, const Attempt *attempt, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Counts an attempt that has no verdict or is a free compile error, and says whether it was one. */
bool sheet_passes_over(const Sheet *sheet, const Attempt *attempt, Cell *cell);

void cell_count_pending(Cell *cell, const Attempt *attempt);
/* Counts a judged attempt as a rejection, or as the first to solve the problem. */
void cell_count(Cell *cell, const Attempt *attempt);

Score problem_full_score(const Problem *problem); /* 100 points unless it says otherwise. */
/* All or none, if it has no score. */
Score attempt_score(const Attempt *attempt, const Problem *problem);

/* A surplus counts as far as the problem's points go. */
Score score_with_surplus(const Problem *problem, Score score, Score surplus);

/* Under `runtime`, how many of the cases a verdict and a score stand for. */
uint32_t cases_granted(const Attempt *attempt, uint32_t count);

bool attempt_passed_samples(const Attempt *attempt); /* Under `olympiad`. */

/* The total of rule sets that add up points; equal sums are tied. */
void total_by_score(const Settings *settings, const Cell *cells, size_t count, Total *total);
