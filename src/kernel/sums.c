#include "kernel/kernel.h"

#include <string.h>

void lern_sums_add_list(lern_sums *sums, const uint16_t *columns, size_t count, uint32_t weight)
{
    const unsigned planes = lern_bit_length(sums->ceiling + weight);
    for (unsigned plane = lern_bit_length(sums->ceiling); plane < planes; plane++)
        memset(sums->planes[plane], 0, sums->words * sizeof(uint64_t));
    sums->ceiling += weight;

    for (; weight; weight &= weight - 1) {
        const unsigned lowest = (unsigned)__builtin_ctz(weight);
        for (size_t i = 0; i < count; i++) {
            const size_t word = columns[i] / 64;
            const uint64_t bit = (uint64_t)1 << (columns[i] % 64);
            unsigned plane = lowest;
            /* Lists are sparse, so a carry is rare. */
            while (__builtin_expect(!((sums->planes[plane][word] ^= bit) & bit), 0) && ++plane < planes) {
            }
        }
    }
}

uint32_t lern_sums_cutoff(const lern_sums *sums, size_t keep)
{
    const lern_kernel *kernel = lern_kernel_chosen();
    uint32_t cutoff = 0;
    for (unsigned plane = lern_bit_length(sums->ceiling); plane-- > 0;) {
        const uint32_t higher = cutoff | 1U << plane;
        if (kernel->collect(sums, higher, NULL, keep) == keep)
            cutoff = higher;
    }
    return cutoff;
}
