/* The score that parts partners from strangers, found with no labels.
 *
 * Queries' best scores are a mixture of two bell curves: partners, and the best stranger of a query that has
 * no partner. The second is pinned down by the rivals of the queries that do have one, which are best
 * strangers too. Expectation-maximisation fits both, and the line is where the expected F1 is highest. */
#ifndef LERN_MATCH_LINE_H
#define LERN_MATCH_LINE_H

#include <lern/table.h>

typedef struct lern_lead {
    double best;
    /* The first candidate past the widest gap in the scores. Those above it may be copies of the partner. */
    size_t rival_rank;
    double rival;
    double chance; /* that the best is a partner */
} lern_lead;

/* From a query's candidates, best first. None below `least_copy` is taken for a copy of the best. */
lern_lead lern_lead_of(const lern_hit *ranked, size_t count, double least_copy);

typedef struct lern_lines {
    double plain, one_to_one;
} lern_lines;

/* Fills in each chance. The leads are a sample of `queries_per_row` times as many queries as the table has
 * rows. */
lern_lines lern_draw_lines(lern_lead *leads, size_t count, double queries_per_row, bool has_look_alikes);

#endif
