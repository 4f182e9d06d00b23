/* A merge sort whose branches do not depend on the keys, but for the end of each merge. */
#include "base/sort.h"

#include "base/alloc.h"

#include <string.h>

enum {
    RUN = 16
};

/* A key's place is the number that are greater, so equal keys land together and leave zeros after them. */
static void sort_run(uint64_t *keys, size_t count)
{
    uint64_t padded[RUN] = {0}, sorted[RUN] = {0};
    memcpy(padded, keys, count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
#pragma GCC unroll 16
        for (size_t other = 0; other < RUN; other++)
            place += padded[other] > padded[i];
        sorted[place] = padded[i];
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = sorted[i] ? sorted[i] : keys[i - 1];
}

static void merge(const uint64_t *from, size_t middle, size_t end, uint64_t *to)
{
    size_t left = 0, right = middle;
    while (left < middle && right < end) {
        const bool takes_left = from[left] >= from[right];
        *to++ = takes_left ? from[left] : from[right];
        left += takes_left;
        right += !takes_left;
    }
    memcpy(to, from + (left < middle ? left : right), (middle - left + end - right) * sizeof *to);
}

void lern_sort_falling(uint64_t *keys, size_t count, uint64_t *scratch)
{
    uint64_t *from = keys, *to = scratch;
    for (size_t first = 0; first < count; first += RUN)
        sort_run(keys + first, lern_min(RUN, count - first));
    for (size_t run = RUN; run < count; run *= 2) {
        for (size_t first = 0; first < count; first += 2 * run)
            merge(from + first, lern_min(run, count - first), lern_min(2 * run, count - first), to + first);
        uint64_t *const merged = to;
        to = from;
        from = merged;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}
