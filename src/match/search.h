/* Finding each query's candidates, and comparing it with them. */
#ifndef LERN_MATCH_SEARCH_H
#define LERN_MATCH_SEARCH_H

#include "match/compare.h"

/* A query's candidates, in no order. They last until the receiver returns. */
typedef struct lern_candidates {
    size_t place;                       /* of the query in the search */
    lern_hit *rows;                     /* scored; the receiver may reorder them */
    const lern_comparison *comparisons; /* as lern_compare fills them */
    size_t count;
    const lern_shortlist
        *shortlists; /* in a team that divides the matrix, these rows are only part of them */
} lern_candidates;

typedef struct lern_search {
    const lern_matcher *matcher;
    lern_row_source queries;
    size_t first, count;
    bool sampled; /* spread over all the queries, and not from `first` on */
    size_t k;
    void (*receive)(void *context, const lern_candidates *candidates); /* called from any thread */
    void *context;

    /* Either may be NULL. */
    const uint32_t *rows;   /* the queries, in place of those from `first` on */
    const uint32_t *groups; /* for each row: none in a query's own is its candidate */
    const lern_word_counts *word_counts;
} lern_search;

/* The most candidates that a query can have. */
size_t lern_search_width(const lern_search *search);

/* In a team, each candidate is received by only one member. */
lern_status lern_search_run(const lern_search *search, const lern_run *run);

#endif
