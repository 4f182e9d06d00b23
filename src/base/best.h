/* Choosing the best hits. They may be of any type that is laid out as lern_ranked is. */
#ifndef LERN_BASE_BEST_H
#define LERN_BASE_BEST_H

#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((may_alias)) lern_ranked {
    int64_t number;
    double score;
} lern_ranked;

/* Moves the best `k` to the front, in order, and gives how many there are. The rest are lost. Ties go to the
 * lower number. */
size_t lern_keep_best(void *ranked, size_t count, size_t k);

/* The same, but quicker if they are nearly in order. */
size_t lern_keep_ordered(void *ranked, size_t count, size_t k);

static inline void lern_pad_hits(void *ranked, size_t count, size_t k)
{
    while (count < k)
        ((lern_ranked *)ranked)[count++] = (lern_ranked){.number = -1};
}

#endif
