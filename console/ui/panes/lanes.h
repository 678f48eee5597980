/* The columns of the standings that follow the totals: a problem each, or else one of its cases. */
#pragma once

#include "console/model.h"
#include "console/ui/grid.h"

/* Under runtime the details are each case's time; otherwise, when each problem was solved. */
typedef enum { LANES_PLAIN, LANES_DETAILED } LaneDetail;

typedef struct {
    Figure title;
    int width; /* Of the widest cell of all teams, so that scrolling moves no column. */
    LaneDetail detail;
    bool is_adjustment; /* Of no problem: what rulings add to the total. */
    size_t problem;
    int case_index; /* -1 for the whole problem. */
    int64_t fastest_ms;
} Lane;

GArray *lanes_new(const Model *model, LaneDetail detail);
void lane_add_cell(const Lane *lane, const Model *model, const Wire__Row *row, Grid *grid);
void lanes_draw_legend(const Model *model, LaneDetail detail, Area line);
