#include "cues/best.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_BY_COUNTING = 5,
    MOST_BY_COUNTING = 64, /* a power of two */
    MOST_BY_INSERTION = 128,
    LANES = 4
};

static int compare_hits(const void *a, const void *b)
{
    const lern_cue_hit *first = a, *second = b;
    return lern_cue_hit_beats(*second, *first) - lern_cue_hit_beats(*first, *second);
}

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

/* Orders hits by their scores' leading bits, counting each one's betters, which has no branch to mispredict.
 * Insertion then has little left to do. */
static void sort_roughly(lern_cue_hit *hits, size_t count)
{
    _Alignas(lanes) int32_t keys[MOST_BY_COUNTING + 2 * LANES], places[MOST_BY_COUNTING];
    lern_cue_hit unsorted[MOST_BY_COUNTING];
    for (size_t i = 0; i < count; i++) {
        int64_t bits = 0;
        memcpy(&bits, &hits[i].score, sizeof bits);
        const int32_t rising = (int32_t)(bits >> 32) ^ ((int32_t)(bits >> 63) & INT32_MAX);
        keys[i] = (rising & -MOST_BY_COUNTING) | (int32_t)i;
        unsorted[i] = hits[i];
    }
    memset(keys + count, 0, 2 * sizeof(lanes));
    for (size_t first = 0; first < count; first += (size_t)2 * LANES) {
        lanes own[2], betters[2] = {0};
        memcpy(own, keys + first, sizeof own);
        for (size_t other = 0; other < count; other++) {
            betters[0] -= keys[other] > own[0];
            betters[1] -= keys[other] > own[1];
        }
        memcpy(places + first, betters, sizeof betters);
    }
    for (size_t i = 0; i < count; i++)
        hits[places[i]] = unsorted[i];
}

size_t lern_keep_best(lern_cue_hit *hits, size_t count, size_t k)
{
    k = lern_min(k, count);
    if (k > MOST_BY_INSERTION) {
        qsort(hits, count, sizeof *hits, compare_hits);
        return k;
    }
    if (count >= FEWEST_BY_COUNTING && count <= MOST_BY_COUNTING)
        sort_roughly(hits, count);
    for (size_t i = 1; i < count; i++) {
        const lern_cue_hit hit = hits[i];
        size_t place = lern_min(i, k);
        for (; place > 0 && lern_cue_hit_beats(hit, hits[place - 1]); place--)
            hits[place] = hits[place - 1];
        hits[place] = hit;
    }
    return k;
}
