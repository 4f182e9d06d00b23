/* The second stage of recall: how well a cue fits each of a few rows. docs/recall.md gives the rules. */
#ifndef LERN_TABLE_FIT_H
#define LERN_TABLE_FIT_H

#include "table/workspace.h"

/* Stands for the fit of a cue that is tied to a blank cell. */
#define LERN_FIT_BLANK (-1.0)

/* Fills a fit in [0, 1] for each row, by alignment. It is 1 only for the cue's exact spelling. */
lern_status lern_fit_cue(const lern_table *table, lern_workspace *space, const lern_coded_query *query,
                         const lern_coded_cue *cue, const lern_hit *rows, size_t count, double *fits);

/* What a cue's fit counts for beside others'. A row's score is the geometric mean of these. */
static inline double lern_fit_among_several(double fit)
{
    const double blank = 0.2, floor = 0.02;
    return fit < 0 ? blank : floor + (1 - floor) * fit;
}

double lern_geometric_mean(double product, size_t count);

#endif
