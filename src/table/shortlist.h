/* The best rows so far, by an integer rank and then by order. So it is the same whatever order the rows are
 * offered in, and a block may be skipped once none of its rows can reach the floor. */
#ifndef LERN_TABLE_SHORTLIST_H
#define LERN_TABLE_SHORTLIST_H

#include "table/table.h"

typedef struct lern_shortlist {
    LERN_ARRAY(uint64_t) entries; /* a heap with the worst first */
    size_t keep;
} lern_shortlist;

static inline lern_status lern_shortlist_start(lern_shortlist *list, size_t keep)
{
    list->entries.count = 0;
    list->keep = keep;
    return LERN_RESERVE(list->entries, keep);
}

/* A row of lower rank cannot get in. It is 0 while there is room. */
static inline uint32_t lern_shortlist_floor(const lern_shortlist *list)
{
    return list->entries.count < list->keep ? 0 : (uint32_t)(list->entries.items[0] >> 32);
}

static inline size_t lern_shortlist_row(const lern_shortlist *list, size_t index)
{
    return (uint32_t)~list->entries.items[index];
}

static inline void lern_shortlist_offer(lern_shortlist *list, uint32_t rank, size_t row)
{
    const uint64_t entry = (uint64_t)rank << 32 | (uint32_t)~row;
    uint64_t *const heap = list->entries.items;
    size_t at = 0;
    if (list->entries.count < list->keep) {
        for (at = list->entries.count++; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (entry < heap[0]) {
        return;
    } else {
        for (size_t child = 1; child < list->keep; at = child, child = 2 * at + 1) {
            child += child + 1 < list->keep && heap[child + 1] < heap[child];
            if (heap[child] > entry)
                break;
            heap[at] = heap[child];
        }
    }
    heap[at] = entry;
}

#endif
