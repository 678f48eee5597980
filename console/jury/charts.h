/* Runs and waiting time over the contest, each as one line of bars. */
#pragma once

#include "console/ui/page.h"

#define CHART_COLUMNS 30 /* Ten minutes each, in a contest of five hours. */
#define CHART_WAIT_STEPS 3600

/* Zeroed memory, with the duration, is a chart with no runs. */
typedef struct {
    int64_t duration_ms;
    int64_t runs[CHART_COLUMNS];
    int64_t longest_wait_ms[CHART_COLUMNS];
    unsigned waits[CHART_WAIT_STEPS]; /* How many waited each number of seconds. */
    unsigned wait_count;
} Charts;

void charts_add(Charts *charts, const Wire__Run *run);
void charts_write(Page *page, const Charts *charts, int64_t now_contest_ms, int label_columns);
