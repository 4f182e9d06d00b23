/* Which of the table's rows a query is compared with: those that share most of its rarest features. */
#ifndef LERN_MATCH_CANDIDATES_H
#define LERN_MATCH_CANDIDATES_H

#include "match/query.h"

/* For k results. */
size_t lern_most_candidates(const lern_matcher *matcher, size_t k);

/* Weighs the coded query's features for the scan, and starts its shortlists. `query` must outlive the scan.
 */
lern_status lern_candidates_start(lern_coded_query *coded, const lern_match_query *query, size_t k);

/* After the scan, drops the query's own row, and the rows that lag too far behind the best to be worth
 * comparing. */
void lern_candidates_thin(lern_coded_query *coded, const lern_match_query *query, size_t k);

#endif
