/* One thread's working memory for recall. */
#ifndef LERN_CUES_SCRATCH_H
#define LERN_CUES_SCRATCH_H

#include "cues/combine.h"
#include "cues/network.h"

/* A number for each word. Each use takes numbers above all before it, so nothing needs clearing. */
typedef struct lern_marks {
    uint32_t *of;
    size_t words;
    uint32_t first, end; /* this use's numbers: a mark below `first` is stale */
} lern_marks;

lern_status lern_marks_renew(lern_marks *marks, size_t words);

/* `numbers` is below UINT32_MAX. */
static inline lern_status lern_marks_start(lern_marks *marks, size_t words, size_t numbers)
{
    if (!marks->of || words > marks->words || numbers > UINT32_MAX - marks->end)
        LERN_TRY(lern_marks_renew(marks, words));
    marks->first = marks->end;
    marks->end += (uint32_t)numbers;
    return LERN_OK;
}

/* What one cue gives a target. */
typedef struct lern_reach {
    double strength;
    uint32_t word;
    bool direct;
} lern_reach;

typedef struct lern_cue_scratch {
    lern_marks reach_marks, marks;
    LERN_ARRAY(lern_reach) reached;
    LERN_ARRAY(uint64_t) meetings;
    LERN_ARRAY(lern_tally) tallies;
    LERN_ARRAY(lern_cue_hit) hits; /* whose scores are merits */
} lern_cue_scratch;

void lern_cue_scratch_free(lern_cue_scratch *scratch);

#endif
