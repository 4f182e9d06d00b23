/* Queries' best scores, as a mixture of two bell curves: partners, and the best stranger of a query that has
 * no partner. The second is pinned down by the rivals of the queries that do have one, which are best
 * strangers too. Expectation-maximisation fits both.
 *
 * No curve shows that two payments share a day and a shop by chance, since so many do. So a fit that luck
 * explains counts as a stranger's, whatever its score. */
#ifndef LERN_MATCH_MIXTURE_H
#define LERN_MATCH_MIXTURE_H

#include "match/lead.h"

enum {
    LERN_SCORE_STEPS = 200 /* into which scores are sorted, from 0 to 1 */
};

static inline size_t lern_score_step(double score)
{
    return (size_t)(score * LERN_SCORE_STEPS);
}

typedef struct lern_bell {
    double mean, spread;
} lern_bell;

typedef struct lern_mixture {
    lern_bell partners, strangers;
    double share; /* of queries with a partner */
} lern_mixture;

/* Fills in each lead's chance too. */
lern_mixture lern_mixture_fit(lern_lead *leads, size_t count);

/* That a candidate is a partner. */
double lern_mixture_chance(const lern_mixture *mixture, double score, double luck);

#endif
