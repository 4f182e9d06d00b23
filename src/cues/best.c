#include "cues/best.h"

#include "base/alloc.h"

#include <stdlib.h>

enum {
    MOST_BY_INSERTION = 128
};

static int compare_hits(const void *a, const void *b)
{
    const lern_cue_hit *first = a, *second = b;
    return lern_cue_hit_beats(*second, *first) - lern_cue_hit_beats(*first, *second);
}

size_t lern_keep_best(lern_cue_hit *hits, size_t count, size_t k)
{
    k = lern_min(k, count);
    if (k > MOST_BY_INSERTION) {
        qsort(hits, count, sizeof *hits, compare_hits);
        return k;
    }
    for (size_t i = 1; i < count; i++) {
        const lern_cue_hit hit = hits[i];
        size_t place = lern_min(i, k);
        for (; place > 0 && lern_cue_hit_beats(hit, hits[place - 1]); place--)
            hits[place] = hits[place - 1];
        hits[place] = hit;
    }
    return k;
}
