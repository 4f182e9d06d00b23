/* One query's visit to one block: turning the sums of its columns into ranks on a shortlist. */
#ifndef LERN_TABLE_VISIT_H
#define LERN_TABLE_VISIT_H

#include "table/workspace.h"

/* A column's rank is its sum times `gain`, less a cost for its size, plus up to `prior_bonus`, and up to
 * `outside_bonus` for each outside cue. */
typedef struct lern_visit {
    const lern_table *table;
    const lern_block *block;
    lern_workspace *space;
    const lern_coded_query *query;
    lern_shortlist *list;
    size_t first_row;    /* no row of the block comes before it */
    unsigned sized_in;   /* the space of a phrase's size */
    uint32_t least_cost; /* of the block's smallest column. A word costs one more for each further pair */
    uint32_t gain, prior_bonus, outside_bonus;
    uint32_t whole_sum; /* if not 0, a word with this sum goes first if it is spelt as the cue is */
} lern_visit;

uint32_t lern_phrase_cost(uint32_t size);

/* No column can get on the shortlist unless its gain, less its cost, is at least this. */
int64_t lern_visit_least_worth(const lern_visit *at);

/* No column with a lower sum can get on the shortlist. It is never 0. */
uint32_t lern_visit_needed_sum(const lern_visit *at);

/* Offers those of the workspace's first `count` found columns whose sums are from `least` up to `below`. */
lern_status lern_visit_offer(const lern_visit *at, size_t count, uint32_t least, uint32_t below);

#endif
