/* The columns of the standings that follow the totals: a problem each, or else one of its cases. */
#pragma once

#include "console/client/model.h"
#include "console/ui/grid.h"

/* Under runtime the details are each case's time; otherwise, when each problem was solved. */
typedef enum { COLUMNS_PLAIN, COLUMNS_DETAILED } ColumnDetail;

typedef struct {
    Figure title;
    int width; /* Of the widest cell of all teams, so that scrolling moves no column. */
    ColumnDetail detail;
    bool is_adjustment; /* Of no problem: what rulings add to the total. */
    size_t problem;
    int case_index; /* -1 for the whole problem. */
    int64_t fastest_ms;
} ResultColumn;

GArray *result_columns_new(const Model *model, ColumnDetail detail);
void result_column_add_cell(const ResultColumn *result_column, const Model *model,
                            const Wire__Row *row, Grid *grid);
void result_columns_draw_legend(const Model *model, ColumnDetail detail, Area line);
