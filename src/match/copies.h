/* Queries that repeat. Every copy of a row ties with the others, so a search for each of n copies would take
 * n * n steps. */
#ifndef LERN_MATCH_COPIES_H
#define LERN_MATCH_COPIES_H

#include "match/search.h"

/* The search is of the queries from `first` on. Fills in, for each place in it, the place whose hits it can
 * share: an earlier one, or else its own. */
lern_status lern_copies_find(const lern_search *search, uint32_t *models);

#endif
