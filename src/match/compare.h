/* Comparing one query with a few rows, a pairing at a time. */
#ifndef LERN_MATCH_COMPARE_H
#define LERN_MATCH_COMPARE_H

#include "match/query.h"
#include "table/workspace.h"

typedef struct lern_comparison {
    float fit;      /* in [0, 1]. If only the row's cell is blank, that of the query's elsewhere in the row */
    float gap;      /* between two numbers, over the sum of their sizes; negative if there are not two */
    uint8_t blanks; /* how many of the two cells are */
    bool differs;   /* they are different numbers or dates */
    bool has_sibling; /* see siblings.h */
    uint8_t
        surprise; /* in quarters of a bit, that a row should fit so well by chance; 0 with no word counts */
} lern_comparison;

/* Fills comparisons[row * pairings + pairing]. */
lern_status lern_compare(lern_workspace *space, const lern_match_query *query, const lern_coded_query *coded,
                         const lern_hit *rows, size_t count, lern_comparison *comparisons);

/* Where numbers score by their gap, a 0 is seldom a price and has none. */
static inline bool lern_lacks_value(const lern_match_rule *rule, lern_comparison comparison)
{
    return rule->usual_gap > 0 && comparison.differs && comparison.gap < 0;
}

static inline double lern_comparison_fit(const lern_match_rule *rule, lern_comparison comparison)
{
    if (comparison.blanks)
        return comparison.fit > rule->neutral ? comparison.fit : rule->neutral;
    if (lern_lacks_value(rule, comparison))
        return rule->neutral;
    return rule->usual_gap > 0 && comparison.gap >= 0 ? rule->usual_gap / (rule->usual_gap + comparison.gap)
                                                      : comparison.fit;
}

/* The weighted mean of one row's fits, leaving out the pairings that are blank on both sides, less any
 * veto. */
double lern_match_score(const lern_matcher *matcher, const lern_comparison *comparisons);

#endif
