#include "table/hits.h"

#include "base/best.h"

void lern_hits_sort(lern_hit *hits, size_t count)
{
    lern_keep_best(hits, count, count);
}

size_t lern_hits_unique(lern_hit *hits, size_t count)
{
    lern_hits_sort(hits, count);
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
