/* A sample of the queries, compared with their candidates once so that any weights can be tried on them. */
#ifndef LERN_MATCH_TRIAL_H
#define LERN_MATCH_TRIAL_H

#include "match/line.h"
#include "match/search.h"

typedef struct lern_trial {
    const lern_matcher *matcher;
    size_t queries, width;
    double queries_per_row; /* of all the queries, and not just those tried */
    lern_word_counts *word_counts;
    uint64_t *counts;             /* of each query's candidates */
    uint64_t *rows;               /* [query * width + candidate] */
    lern_comparison *comparisons; /* [(query * width + candidate) * pairings + pairing] */

    /* Set by lern_trial_rank. */
    lern_hit *ranked; /* [query * width + rank], whose `row` is the candidate's place */
    lern_lead *leads; /* for each query */
    lern_lines lines;
} lern_trial;

/* Free the trial even after a failure. */
lern_status lern_trial_run(lern_trial *trial, const lern_matcher *matcher, lern_row_source queries,
                           size_t size, const lern_run *run);
void lern_trial_free(lern_trial *trial);

/* Scores by the matcher's present weights and rules, and judges which queries have partners. */
void lern_trial_rank(lern_trial *trial);

static inline size_t lern_trial_place(const lern_trial *trial, size_t query, size_t rank)
{
    return query * trial->width + (size_t)trial->ranked[query * trial->width + rank].row;
}

static inline lern_comparison lern_trial_comparison(const lern_trial *trial, size_t query, size_t rank,
                                                    size_t pairing)
{
    return trial->comparisons[lern_trial_place(trial, query, rank) * trial->matcher->count + pairing];
}

#endif
