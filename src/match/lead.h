/* A query's best candidates, as evidence of what partners and strangers score. */
#ifndef LERN_MATCH_LEAD_H
#define LERN_MATCH_LEAD_H

#include "match/answers.h"

typedef struct lern_lead {
    size_t count;
    double scores[LERN_MATCH_RESULTS]; /* best first, and then 0 */
    double lucks[LERN_MATCH_RESULTS];  /* how many rows would fit as well by chance, up to 1 */

    /* The first candidate past the widest gap in the scores. Those above it may be copies of the partner. */
    size_t rival_rank;
    double rival;

    double chance; /* that the best is a partner */
} lern_lead;

/* What a stranger is taken to score where none is in sight. */
#define LERN_USUAL_STRANGER 0.25

/* No candidate with less than `least_copy` of the best's score is taken for a copy of it. */
void lern_find_rival(lern_lead *lead, double least_copy);

#endif
