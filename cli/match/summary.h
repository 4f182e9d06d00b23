/* The closing summary, on standard error: counts and, on a terminal, a histogram with the line marked. */
#ifndef CLI_MATCH_SUMMARY_H
#define CLI_MATCH_SUMMARY_H

#include "match/job.h"

enum {
    SCORE_BINS = 50
};

/* All zeros is empty. */
typedef struct score_tally {
    uint64_t bins[SCORE_BINS];
    uint64_t count;
} score_tally;

/* Each query's best score. */
static inline void tally_add(score_tally *self, double score)
{
    self->bins[score < 1 ? (size_t)(score * SCORE_BINS) : SCORE_BINS - 1]++;
    self->count++;
}

/* `format` gives the counts. */
void summarise(const match_job *job, const score_tally *best, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
