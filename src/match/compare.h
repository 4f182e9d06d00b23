/* Comparing one query with a few rows, a pairing at a time. */
#ifndef LERN_MATCH_COMPARE_H
#define LERN_MATCH_COMPARE_H

#include "match/matcher.h"
#include "table/workspace.h"

typedef struct lern_comparison {
    float fit;      /* in [0, 1]. If only the row's cell is blank, that of the query's elsewhere in the row */
    float gap;      /* between two numbers, over the sum of their sizes; negative if there are not two */
    uint8_t blanks; /* how many of the two cells are */
} lern_comparison;

/* A query's cell for each pairing, cleaned. */
typedef struct lern_match_query {
    const lern_matcher *matcher;
    lern_text cells[LERN_MOST_PAIRINGS];
    int64_t own_row;        /* which is never its candidate; or -1 */
    const uint32_t *groups; /* if not NULL, nor is any row with the same value here */
} lern_match_query;

/* `cells` has one for each of the queries' columns. */
void lern_match_query_of(lern_match_query *query, const lern_matcher *matcher, const lern_text *cells);
lern_status lern_match_query_at(lern_match_query *query, const lern_matcher *matcher, lern_source source,
                                size_t row);

/* A cue's place is its pairing. */
lern_status lern_match_code(lern_coded_query *coded, const lern_match_query *query);

/* Fills comparisons[row * pairings + pairing]. */
lern_status lern_compare(lern_workspace *space, const lern_match_query *query, const lern_coded_query *coded,
                         const lern_hit *rows, size_t count, lern_comparison *comparisons);

typedef enum lern_relation {
    LERN_OTHER_TEXT,
    LERN_SAME,     /* bytes, number, date or serial */
    LERN_DIFFERENT /* numbers or dates */
} lern_relation;

/* Of two cleaned cells. */
lern_relation lern_relate(const lern_matcher *matcher, const lern_pairing *pairing, lern_text query_cell,
                          lern_text cell);

static inline double lern_comparison_fit(const lern_rule *rule, lern_comparison comparison)
{
    if (comparison.blanks)
        return comparison.fit > rule->neutral ? comparison.fit : rule->neutral;
    return rule->usual_gap > 0 && comparison.gap >= 0 ? rule->usual_gap / (rule->usual_gap + comparison.gap)
                                                      : comparison.fit;
}

/* The weighted mean of one row's fits, leaving out the pairings that are blank on both sides. */
double lern_match_score(const lern_matcher *matcher, const lern_comparison *comparisons);

#endif
