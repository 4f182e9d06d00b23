/* A query's cells, made ready to be compared with a table's. */
#ifndef LERN_MATCH_QUERY_H
#define LERN_MATCH_QUERY_H

#include "match/word_counts.h"
#include "table/query.h"

/* A query's cell for each pairing, cleaned. */
typedef struct lern_match_query {
    const lern_matcher *matcher;
    lern_text cells[LERN_MOST_PAIRINGS];
    int64_t own_row;                     /* which is never its candidate; or -1 */
    const uint32_t *groups;              /* if not NULL, nor is any row with the same value here */
    const lern_word_counts *word_counts; /* may be NULL */
} lern_match_query;

/* `cells` has one for each of the queries' columns. */
void lern_match_query_of(lern_match_query *query, const lern_matcher *matcher, const lern_text *cells);
lern_status lern_match_query_at(lern_match_query *query, const lern_matcher *matcher, lern_row_source source,
                                size_t row);

/* Queries with the same one have the same hits, unless they have `groups`. */
uint64_t lern_match_fingerprint(const lern_match_query *query);

/* A cue's place is its pairing. */
lern_status lern_match_code(lern_coded_query *coded, const lern_match_query *query);

/* At most `size` bytes, ending with a whole word if there is a space to end at. */
lern_text lern_start_of(lern_text text, size_t size);

#endif
