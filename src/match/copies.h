/* Queries that repeat. Every copy of a row ties with the others, so a search for each of n copies would take
 * n * n steps. */
#ifndef LERN_MATCH_COPIES_H
#define LERN_MATCH_COPIES_H

#include "match/search.h"

/* Start from {0}, and free even after a failure. */
typedef struct lern_copies {
    uint32_t *rows; /* the queries that need a search of their own, in order */
    size_t count;
    uint32_t *models; /* for each place in the search, the one whose hits it shares, which may be itself */
} lern_copies;

/* The search is of the queries from `first` on. */
lern_status lern_copies_find(lern_copies *copies, const lern_search *search);
void lern_copies_free(lern_copies *copies);

#endif
