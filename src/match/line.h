/* The score that parts partners from strangers, found with no labels: where the expected F1 is highest. */
#ifndef LERN_MATCH_LINE_H
#define LERN_MATCH_LINE_H

#include "match/lead.h"

typedef struct lern_lines {
    double plain, one_to_one;
} lern_lines;

/* Fills in each chance. The leads are a sample of `queries_per_row` times as many queries as the table has
 * rows. `within` says that they are its own rows, so that every candidate above the line is taken. */
lern_lines lern_draw_lines(lern_lead *leads, size_t count, double queries_per_row, bool within);

#endif
