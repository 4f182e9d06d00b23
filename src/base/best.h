/* Choosing the best hits. */
#ifndef LERN_CUES_BEST_H
#define LERN_CUES_BEST_H

#include <lern/cues.h>

static inline bool lern_cue_hit_beats(lern_cue_hit a, lern_cue_hit b)
{
    return (a.score > b.score) | ((a.score == b.score) & (a.word < b.word));
}

/* Moves the best `k` to the front, in order, and gives how many there are. The rest are lost. */
size_t lern_keep_best(lern_cue_hit *hits, size_t count, size_t k);

static inline void lern_pad_hits(lern_cue_hit *hits, size_t count, size_t k)
{
    while (count < k)
        hits[count++] = (lern_cue_hit){.word = -1};
}

#endif
