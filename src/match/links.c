#include "match/links.h"

#include "base/alloc.h"
#include "base/best.h"
#include "base/error.h"
#include "kernel/sums.h"
#include "table/hits.h"

#include <lern/match.h>

#include <math.h>

lern_status lern_links_rank(const lern_hit *hits, size_t count, double line, lern_hit **links,
                            size_t *link_count)
{
    *links = NULL;
    *link_count = 0;
    if (isnan(line))
        return lern_fail(LERN_INVALID, "the line is not a number");
    size_t reaching = 0;
    for (size_t i = 0; i < count; i++)
        reaching += hits[i].row >= 0 && hits[i].score >= line;
    if (!(*links = lern_alloc(reaching, sizeof **links)))
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        if (hits[i].row >= 0 && hits[i].score >= line)
            (*links)[(*link_count)++] = (lern_hit){(int64_t)i, hits[i].score};
    lern_hits_sort(*links, *link_count);
    return LERN_OK;
}

static lern_status assign(const lern_hit *hits, size_t k, const lern_hit *links, size_t link_count,
                          lern_hit *partners)
{
    size_t last_row = 0;
    for (size_t i = 0; i < link_count; i++)
        last_row = lern_max(last_row, (size_t)hits[links[i].row].row);
    uint64_t *taken = lern_alloc_zeroed(last_row / 64 + 1, sizeof *taken);
    if (!taken)
        return LERN_NO_MEMORY;
    for (size_t i = 0; i < link_count; i++) {
        const lern_hit hit = hits[links[i].row];
        lern_hit *partner = &partners[(size_t)links[i].row / k];
        if (partner->row < 0 && !lern_bit(taken, (size_t)hit.row)) {
            *partner = hit;
            taken[hit.row / 64] |= (uint64_t)1 << hit.row % 64;
        }
    }
    lern_free(taken);
    return LERN_OK;
}

lern_status lern_match_one_to_one(const lern_hit *hits, size_t count, size_t k, double line,
                                  lern_hit *partners)
{
    lern_pad_hits(partners, 0, count);
    lern_hit *links = NULL;
    size_t link_count = 0;
    lern_status status = lern_links_rank(hits, count * k, line, &links, &link_count);
    if (status == LERN_OK)
        status = assign(hits, k, links, link_count, partners);
    lern_free(links);
    return status;
}
