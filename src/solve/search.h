/* The searches. Each takes a simplified task whose goal is not LERN_NEVER, and fills `plan` with rules. */
#ifndef LERN_SOLVE_SEARCH_H
#define LERN_SOLVE_SEARCH_H

#include "solve/match.h"

lern_outcome lern_search_fast(lern_ground_task *task, lern_numbers *plan);
lern_outcome lern_search_climb(lern_ground_task *task, lern_numbers *plan);
lern_outcome lern_search_similarity(lern_ground_task *task, lern_numbers *plan);
lern_outcome lern_search_breadth(lern_ground_task *task, lern_numbers *plan);
lern_outcome lern_search_optimal(lern_ground_task *task, lern_numbers *plan);

/* Drops needless steps and takes short cuts, for about `effort` in work. The plan is valid whenever this is
 * stopped, and never costs more than it did. */
void lern_shorten(const lern_matcher *matcher, lern_numbers *plan, uint64_t effort);

#endif
