/* What a rule set is: how attempts make a cell, and cells a total. One file holds each. */
#pragma once

#include "shared/contest/settings.h"
#include "shared/contest/verdict.h"
#include "shared/scoring/ranking.h"

/* A run as the standings see it. */
typedef struct {
    uint32_t run;
    int64_t contest_ms;
    Verdict verdict;
} Attempt;

/* One team on one problem. */
typedef struct {
    uint32_t rejected; /* Those that cost a penalty, before the solving run. */
    uint32_t pending;  /* Before the solving run. */
    bool is_solved;
    int64_t solved_contest_ms;
} Cell;

typedef struct {
    uint32_t solved;
    int64_t penalty_min;
    int64_t order[ORDER_LENGTH];
} Total;

typedef struct {
    /* The attempts are in order of time. */
    Cell (*cell)(const Settings *settings, const Attempt *attempts, size_t count);
    Total (*total)(const Settings *settings, const Cell *cells, size_t count);
} Rules;

extern const Rules icpc_rules;
