#include "table/hits.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEW = 64
};

static inline bool is_better(const lern_hit *a, const lern_hit *b)
{
    return (a->score > b->score) | ((a->score == b->score) & (a->row < b->row));
}

static int best_first(const void *a, const void *b)
{
    return is_better(b, a) - is_better(a, b);
}

void lern_hits_sort(lern_hit *hits, size_t count)
{
    if (count > FEW) {
        qsort(hits, count, sizeof *hits, best_first);
        return;
    }
    /* Counting each one's betters has no branch to mispredict. */
    lern_hit sorted[FEW];
    memcpy(sorted, hits, count * sizeof *hits);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t other = 0; other < count; other++)
            place += is_better(&hits[other], &hits[i]);
        sorted[place] = hits[i];
    }
    memcpy(hits, sorted, count * sizeof *hits);
}

size_t lern_hits_unique(lern_hit *hits, size_t count)
{
    qsort(hits, count, sizeof *hits, best_first);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || hits[kept - 1].row != hits[i].row)
            hits[kept++] = hits[i];
    return kept;
}

void lern_hits_choose(lern_hit *candidates, size_t count, lern_hit *hits, size_t k)
{
    lern_hits_sort(candidates, count);
    for (size_t i = 0; i < k; i++)
        hits[i] = i < count && candidates[i].score > 0 ? candidates[i] : (lern_hit){-1, 0};
}
