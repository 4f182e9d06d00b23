/* A few queries whose partners are beyond doubt, which show what other columns partners share. */
#ifndef LERN_MATCH_SURE_PAIRS_H
#define LERN_MATCH_SURE_PAIRS_H

#include "match/matcher.h"

enum {
    LERN_MOST_SURE_PAIRS = 64
};

/* Start with `matcher` and `queries` set and the rest 0, and free `folded`. */
typedef struct lern_sure_pairs {
    const lern_matcher *matcher;
    lern_row_source queries;
    size_t query_rows[LERN_MOST_SURE_PAIRS], rows[LERN_MOST_SURE_PAIRS], count;
    int found_columns[LERN_MOST_PAIRINGS]; /* of the queries: those that some best candidate has much of */
    size_t found_count;
    lern_folded folded; /* scratch */
} lern_sure_pairs;

/* By the matcher's present pairings. */
lern_status lern_sure_pairs_find(lern_sure_pairs *pairs, const lern_run *run);

/* The share of them whose cells are equal in these two columns. */
lern_status lern_sure_pairs_agreement(lern_sure_pairs *pairs, const lern_pairing *pairing, double *share);

/* Whether two texts have the same letters, and some. */
lern_status lern_fold_alike(lern_folded *folded, lern_text a, lern_text b, bool *alike);

#endif
