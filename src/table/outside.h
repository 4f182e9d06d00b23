/* Cues that the caller works out: a strength for each row, intersected with the query's other cues. */
#ifndef LERN_TABLE_OUTSIDE_H
#define LERN_TABLE_OUTSIDE_H

#include "table/shortlist.h"

/* Start from {0}. */
typedef struct lern_outside {
    size_t count, rows;
    LERN_ARRAY(float) strengths; /* [row * count + cue] */
} lern_outside;

lern_status lern_outside_read(lern_outside *outside, const lern_query *query, size_t rows);

/* The sum of what each cue adds to the logarithm of the row's score, each from 0 for nothing to 1. */
double lern_outside_level(const lern_outside *outside, size_t row);

/* Offers every row that has some strength, ranked by these cues alone; or, if `team` is not NULL, this
 * member's part of them. */
void lern_outside_scan(const lern_outside *outside, const struct lern_team *team, lern_shortlist *list);

#endif
