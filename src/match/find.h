/* Each query's best hits, with a search for only those queries that need one. */
#ifndef LERN_MATCH_FIND_H
#define LERN_MATCH_FIND_H

#include "match/search.h"

/* Fills k hits for each of the search's queries. It supplies the receiver. */
lern_status lern_find_hits(lern_search search, const lern_run *run, lern_hit *hits);

#endif
