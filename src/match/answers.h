/* The hits of the queries that a matcher learnt from. Those are most of a small job's, and would otherwise be
 * searched for twice. */
#ifndef LERN_MATCH_ANSWERS_H
#define LERN_MATCH_ANSWERS_H

#include "base/alloc.h"

#include <lern/table.h>

enum {
    LERN_MATCH_RESULTS = 10 /* the fewest that are worked out */
};

typedef struct lern_known_answer {
    uint64_t fingerprint; /* of its query */
    lern_hit hits[LERN_MATCH_RESULTS];
} lern_known_answer;

typedef LERN_ARRAY(lern_known_answer) lern_known_answers;

void lern_known_answers_sort(lern_known_answers *answers);

/* Among sorted answers. Gives NULL if there is none. */
const lern_known_answer *lern_known_answers_find(const lern_known_answers *answers, uint64_t fingerprint);

#endif
